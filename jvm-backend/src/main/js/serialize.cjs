// The first half of structured clone. A value becomes JSON, and attachments that Java keeps: bytes, blobs and file handles.
// What JSON can say is written as it is, so that the trace shows it and one native call reads it. All else is written as
// `{"$Kind":[...]}`. Objects are numbered in the order met.
const host = require('java:clone');
const { PLATFORM, SERIALIZE, dictionary, isObject, sequence, toHost } = require('./idl.cjs');
const { isProxy } = require('./proxies.cjs');

const ERRORS = ['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];
const OPAQUE =
  /^\[object (Promise|Symbol|Weak\w+|FinalizationRegistry|\w*Generator|.*Iterator.*|Module|Arguments|Intl\..*|WebAssembly\..*|Text(En|De)coder)\]$/;

function refuse(what) {
  require('./dom-exception.cjs').raise('DataCloneError', `${what} could not be cloned.`);
}

const quote = (text) => JSON.stringify(text);

class Writer {
  ids = new Map();
  attachments = [];
  isPlain = true;

  /** `parts` are JSON already. */
  special(kind, parts = []) {
    this.isPlain = false;
    return `{"$${kind}":[${parts.join()}]}`;
  }

  write(value) {
    switch (typeof value) {
      case 'string':
        return quote(value);
      case 'boolean':
        return `${value}`;
      case 'number':
        if (Object.is(value, -0)) return this.special('Number', ['"-0"']);
        return Number.isFinite(value) ? `${value}` : this.special('Number', [`"${value}"`]);
      case 'undefined':
        return this.special('undefined');
      case 'bigint':
        return this.special('BigInt', [`"${value}"`]);
      case 'symbol':
        return refuse(String(value));
      case 'function':
        return refuse(`The function ${value.name}`.trim());
      default:
        return value === null ? 'null' : this.object(value);
    }
  }

  object(value) {
    if (this.ids.has(value)) return this.special('seen', [this.ids.get(value)]);
    if (isProxy(value)) refuse('A Proxy');
    this.ids.set(value, this.ids.size);
    if (Array.isArray(value)) return this.array(value);
    return Object.getPrototypeOf(value) === Object.prototype ? this.record(value) : this.instance(value);
  }

  array(value) {
    const { length } = value;
    const keys = Object.keys(value);
    if (keys.length !== length || (length > 0 && keys[length - 1] !== `${length - 1}`)) {
      return this.special('Array', [length, ...this.properties(value, keys, ',')]);
    }
    let json = '';
    for (let i = 0; i < length; i++) json += `${i ? ',' : ''}${this.write(value[i])}`;
    return `[${json}]`;
  }

  record(value) {
    const keys = Object.keys(value);
    const looksSpecial = keys.some((key) => key[0] === '$');
    if (looksSpecial) return this.special('Object', this.properties(value, keys, ','));
    return `{${this.properties(value, keys, ':').join()}}`;
  }

  /** A getter may delete a later property. */
  properties(value, keys, separator) {
    const pairOf = (key) => Object.hasOwn(value, key) && quote(key) + separator + this.write(value[key]);
    return keys.map(pairOf).filter(Boolean);
  }

  attach(attachment) {
    return this.attachments.push(attachment) - 1;
  }

  platform(file, kind, data, attachment) {
    const index = attachment === undefined ? -1 : this.attach(attachment);
    return this.special('platform', [quote(kind), new Writer().write(data ?? null), quote(file), index]);
  }

  instance(value) {
    const all = (values) => values.map((each) => this.write(each));
    if (value[SERIALIZE]) return this.platform(...value[SERIALIZE]());
    if (value instanceof ArrayBuffer) {
      if (value.detached) refuse('A detached ArrayBuffer');
      const limit = value.resizable ? value.maxByteLength : null;
      return this.special('ArrayBuffer', all([this.attach(toHost(value)), limit]));
    }
    if (ArrayBuffer.isView(value)) {
      const length = value instanceof DataView ? value.byteLength : value.length;
      return this.special('view', all([value[Symbol.toStringTag], value.buffer, value.byteOffset, length]));
    }
    if (value instanceof Date) return this.special('Date', all([value.getTime()]));
    if (value instanceof RegExp) return this.special('RegExp', all([value.source, value.flags]));
    if (value instanceof Map) return this.special('Map', all([...value.entries()].flat()));
    if (value instanceof Set) return this.special('Set', all([...value.values()]));
    if (value instanceof Error) {
      const parts = [ERRORS.includes(value.name) ? value.name : 'Error'];
      if (Object.hasOwn(value, 'message')) parts.push('message', `${value.message}`);
      if (Object.hasOwn(value, 'cause')) parts.push('cause', value.cause);
      return this.special('Error', all([...parts, 'stack', `${value.stack}`]));
    }
    if ([Boolean, Number, String, BigInt].some((type) => value instanceof type)) {
      return this.special('boxed', all([value.valueOf()]));
    }
    const tag = Object.prototype.toString.call(value);
    if (tag === '[object WebAssembly.Module]') {
      return this.platform('wasm.cjs', 'Module', null, require('./wasm.cjs').sourceOf(value));
    }
    if (value[PLATFORM] || OPAQUE.test(tag)) refuse(tag);
    return this.record(value);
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
  const json = writer.write(value);
  for (const buffer of buffers) {
    if (buffer.detached) refuse('A detached ArrayBuffer');
    buffer.transfer(0);
  }
  const ends = ports.map((port) => require('./message-port.cjs').detach(port));
  return host.pack(json, writer.isPlain, writer.attachments, ends);
}

/** The last argument of `postMessage`, in either of its forms. */
function transferList(argument) {
  return sequence(argument?.[Symbol.iterator] ? argument : (dictionary(argument).transfer ?? []));
}

module.exports = { serialize, transferList };
