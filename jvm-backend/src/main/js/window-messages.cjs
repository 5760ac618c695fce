// A page's messages to itself, which libraries use to start a task with no timer.
const host = require('java:realm');
const { deserialize } = require('./deserialize.cjs');
const { fire } = require('./dispatch.cjs');
const { MessageEvent } = require('./event-types.cjs');
const { origin } = require('./location.cjs');
const { serialize, transferList } = require('./serialize.cjs');

function postMessage(message, options = {}, transfer = []) {
  const settings = typeof options === 'string' ? { targetOrigin: options, transfer } : options;
  const { targetOrigin = '/' } = settings;
  const clone = serialize(message, transferList(settings));
  if (targetOrigin !== '*' && targetOrigin !== '/' && !`${targetOrigin}/`.startsWith(`${origin}/`)) return;
  host.task(() => fire(globalThis, new MessageEvent('message', { ...deserialize(clone), origin, source: globalThis })));
}

module.exports = { postMessage };
