const host = require('java:messages');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { interfaces, required } = require('./idl.cjs');
const { receiver } = require('./message-port.cjs');
const { serialize } = require('./serialize.cjs');

class BroadcastChannel extends EventTarget {
  #name;
  #channel;

  constructor(...args) {
    required(args, 1, 'BroadcastChannel');
    super();
    this.#name = `${args[0]}`;
    this.#channel = host.join(this.#name, receiver(this, host.origin()));
  }

  get name() {
    return this.#name;
  }

  postMessage(...args) {
    required(args, 1, 'postMessage');
    if (!this.#channel) require('./dom-exception.cjs').raise('InvalidStateError', 'The channel is closed.');
    host.broadcast(this.#channel, serialize(args[0]));
  }

  close() {
    if (this.#channel) host.leave(this.#channel);
    this.#channel = null;
  }
}
eventHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);

module.exports = interfaces({ BroadcastChannel });
