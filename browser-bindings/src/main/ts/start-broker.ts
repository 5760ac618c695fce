import { trusting } from './trusted-types.js';

/** Bundlers find the script only if its address is written out like this. */
export function startBroker(): SharedWorker {
  return trusting(
    'SharedWorker',
    () => new SharedWorker(new URL('./broker.js', import.meta.url), { type: 'module', name: 'tab-baton-broker-1' }),
  );
}
