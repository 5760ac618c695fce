import * as plain from './tab-baton.js';

export const meta = { ...plain.meta, suites: ['wide'] };

export async function open(options) {
  const client = await plain.open(options);
  return { ...client, ...(await import('../browser/interfaces.js')).interfaces(client.db) };
}
