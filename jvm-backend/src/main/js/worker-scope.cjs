// The global scope of a dedicated or shared worker.
const messages = require('java:messages');
const realm = require('java:realm');
const host = require('java:workers');
const { fire } = require('./dispatch.cjs');
const { eventHandlers } = require('./event-target.cjs');
const { MessageEvent } = require('./event-types.cjs');
const { completeScope, define } = require('./globals.cjs');
const { portOf, post, receiver } = require('./message-port.cjs');

const report = (error) => require('./errors.cjs').reportError(error);

/** `end` leads to the parent, and is null in a shared worker. */
function start(name, isModule, end) {
  completeScope('WorkerGlobalScope', end ? 'DedicatedWorkerGlobalScope' : 'SharedWorkerGlobalScope');
  define('name', name);
  define('close', () => void host.close());
  define('importScripts', (...urls) => {
    if (isModule) throw new TypeError('A module worker cannot use importScripts().');
    for (const url of urls) host.runScript(`${url}`);
  });
  eventHandlers(globalThis, end ? ['message', 'messageerror'] : ['connect']);
  if (end) {
    define('postMessage', (...args) => post(end, args));
    messages.start(end, receiver(globalThis));
  }
  if (isModule) {
    import(realm.url()).then(undefined, report);
  } else {
    try {
      host.runScript(realm.url());
    } catch (error) {
      report(error);
    }
  }
}

function connected(end) {
  const source = portOf(end);
  fire(globalThis, new MessageEvent('connect', { data: '', source, ports: Object.freeze([source]) }));
}

module.exports = { start, connected };
