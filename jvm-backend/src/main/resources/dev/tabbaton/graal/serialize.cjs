// The first half of structured clone. A value becomes JSON, in which every array is `[tag, ...]`, and
// attachments that Java keeps: bytes, blobs and file handles. Objects are numbered in the order met.
const host = require('java:clone');
const { PLATFORM, SERIALIZE, dictionary, isObject, sequence, toHost } = require('./idl.cjs');
const { isProxy } = require('./proxies.cjs');

const ERRORS = ['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];
const OPAQUE =
  /^\[object (Promise|Symbol|Weak\w+|FinalizationRegistry|\w*Generator|.*Iterator.*|Module|Arguments|Intl\..*|WebAssembly\..*|Text(En|De)coder)\]$/;

function refuse(what) {
  require('./dom-exception.cjs').raise('DataCloneError', `${what} could not be cloned.`);
}

function primitive(value) {
  switch (typeof value) {
    case 'undefined':
      return ['undefined'];
    case 'bigint':
      return ['bigint', `${value}`];
    case 'number':
      if (Object.is(value, -0)) return ['number', '-0'];
      return Number.isFinite(value) ? value : ['number', `${value}`];
    case 'symbol':
      return refuse(value.toString());
    default:
      return value;
  }
}

class Writer {
  ids = new Map();
  attachments = [];

  write(value) {
    if (!isObject(value)) return primitive(value);
    if (this.ids.has(value)) return ['seen', this.ids.get(value)];
    if (typeof value === 'function') refuse(`The function ${value.name}`.trim());
    if (isProxy(value)) refuse('A Proxy');
    this.ids.set(value, this.ids.size);
    if (Array.isArray(value)) return this.properties(['array', value.length], value);
    if (Object.getPrototypeOf(value) === Object.prototype) return this.properties(['object'], value);
    return this.instance(value);
  }

  properties(node, value) {
    for (const key of Object.keys(value)) {
      if (Object.hasOwn(value, key)) node.push(key, this.write(value[key]));
    }
    return node;
  }

  attach(attachment) {
    return this.attachments.push(attachment) - 1;
  }

  instance(value) {
    if (value[SERIALIZE]) {
      const [file, kind, data, attachment] = value[SERIALIZE]();
      return ['platform', file, kind, data, attachment === undefined ? -1 : this.attach(attachment)];
    }
    if (value instanceof ArrayBuffer) {
      if (value.detached) refuse('A detached ArrayBuffer');
      return ['buffer', this.attach(toHost(value)), value.resizable ? value.maxByteLength : null];
    }
    if (ArrayBuffer.isView(value)) {
      const length = value instanceof DataView ? value.byteLength : value.length;
      return ['view', value[Symbol.toStringTag], this.write(value.buffer), value.byteOffset, length];
    }
    if (value instanceof Date) return ['date', primitive(value.getTime())];
    if (value instanceof RegExp) return ['regexp', value.source, value.flags];
    if (value instanceof Map) return ['map', ...[...value].flat().map((each) => this.write(each))];
    if (value instanceof Set) return ['set', ...[...value].map((each) => this.write(each))];
    if (value instanceof Error) {
      const name = ERRORS.includes(value.name) ? value.name : 'Error';
      const node = ['error', name, 'stack', `${value.stack}`];
      if (Object.hasOwn(value, 'message')) node.push('message', `${value.message}`);
      if (Object.hasOwn(value, 'cause')) node.push('cause', this.write(value.cause));
      return node;
    }
    if ([Boolean, Number, String, BigInt].some((type) => value instanceof type)) {
      return ['boxed', primitive(value.valueOf())];
    }
    const tag = Object.prototype.toString.call(value);
    if (tag === '[object WebAssembly.Module]') {
      return ['platform', './wasm.cjs', 'Module', null, this.attach(require('./wasm.cjs').sourceOf(value))];
    }
    if (value[PLATFORM] || OPAQUE.test(tag)) refuse(tag);
    return this.properties(['object'], value);
  }
}

/** Gives Java's handle on the clone. `sender` is the port that it will leave by. */
function serialize(value, transfer = [], sender = undefined) {
  const writer = new Writer();
  const buffers = transfer.filter((each) => each instanceof ArrayBuffer);
  const ports = transfer.filter((each) => !(each instanceof ArrayBuffer));
  if (new Set(transfer).size < transfer.length) refuse('An object transferred twice');
  for (const port of ports) {
    if (!isObject(port)) throw new TypeError('Only objects can be transferred.');
    if (port === sender || !require('./message-port.cjs').isTransferable(port)) refuse(`${port}`);
    writer.ids.set(port, writer.ids.size);
  }
  const json = JSON.stringify(writer.write(value));
  for (const buffer of buffers) {
    if (buffer.detached) refuse('A detached ArrayBuffer');
    buffer.transfer(0);
  }
  const ends = ports.map((port) => require('./message-port.cjs').detach(port));
  return host.pack(json, writer.attachments, ends);
}

/** The last argument of `postMessage`, in either of its forms. */
function transferList(argument) {
  return sequence(argument?.[Symbol.iterator] ? argument : (dictionary(argument).transfer ?? []));
}

module.exports = { serialize, transferList };
