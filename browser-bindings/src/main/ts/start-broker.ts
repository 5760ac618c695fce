/** Bundlers find the script only if its address is written out like this. */
export function startBroker(): SharedWorker {
  return new SharedWorker(new URL('./broker.js', import.meta.url), { type: 'module', name: 'tab-baton-broker-1' });
}
