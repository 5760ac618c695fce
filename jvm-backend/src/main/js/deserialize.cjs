// The second half of structured clone. It numbers objects in the order that serialize.cjs did.
const host = require('java:clone');
const { fromHost, required } = require('./idl.cjs');

const TYPES = {
  ...{ Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError },
  ...{ Int8Array, Int16Array, Int32Array, BigInt64Array, Float16Array, Float32Array, Float64Array },
  ...{ Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array, BigUint64Array, DataView },
};

class Reader {
  constructor(clone, ports) {
    this.clone = clone;
    this.objects = [...ports];
  }

  read(node) {
    if (typeof node !== 'object' || node === null) return node;
    const keys = Object.keys(node);
    if (keys.length === 1 && keys[0][0] === '$') return this.special(keys[0], node[keys[0]]);
    this.objects.push(node);
    for (const key of keys) node[key] = this.read(node[key]);
    return node;
  }

  special(kind, parts) {
    switch (kind) {
      case '$undefined':
        return undefined;
      case '$BigInt':
        return BigInt(parts[0]);
      case '$Number':
        return Number(parts[0]);
      case '$seen':
        return this.objects[parts[0]];
      default: {
        const id = this.objects.push(null) - 1;
        this.objects[id] = this.create(kind, parts);
        return this.populate(this.objects[id], kind, parts);
      }
    }
  }

  create(kind, [first, second, third, fourth]) {
    switch (kind) {
      case '$Object':
        return {};
      case '$Array':
        return new Array(first);
      case '$Map':
        return new Map();
      case '$Set':
        return new Set();
      case '$Error':
        return new TYPES[first]();
      case '$Date':
        return new Date(this.read(first));
      case '$RegExp':
        return new RegExp(first, second);
      case '$boxed':
        return Object(this.read(first));
      case '$view':
        return new TYPES[first](this.read(second), third, fourth);
      case '$ArrayBuffer':
        return bufferOf(fromHost(host.bytes(this.clone, first)), second);
      default:
        return require(third).revive(first, second, fourth < 0 ? null : host.attachment(this.clone, fourth));
    }
  }

  populate(object, kind, parts) {
    if (kind === '$Set') {
      for (const part of parts) object.add(this.read(part));
    } else if (kind === '$Map') {
      for (let i = 0; i < parts.length; i += 2) object.set(this.read(parts[i]), this.read(parts[i + 1]));
    } else if (kind === '$Object' || kind === '$Array' || kind === '$Error') {
      const enumerable = kind !== '$Error';
      for (let i = kind === '$Object' ? 0 : 1; i < parts.length; i += 2) {
        // Plain assignment would run an inherited setter, such as that of __proto__.
        const value = this.read(parts[i + 1]);
        Object.defineProperty(object, parts[i], {
          __proto__: null,
          value,
          enumerable,
          writable: true,
          configurable: true,
        });
      }
    }
    return object;
  }
}

function bufferOf(fixed, maxByteLength) {
  if (maxByteLength === null) return fixed;
  const resizable = new ArrayBuffer(fixed.byteLength, { maxByteLength });
  new Uint8Array(resizable).set(new Uint8Array(fixed));
  return resizable;
}

function dataOf(clone, ports = []) {
  const parsed = JSON.parse(host.json(clone));
  return host.isPlain(clone) ? parsed : new Reader(clone, ports).read(parsed);
}

/** The value, and the ports that were transferred with it. */
function deserialize(clone) {
  const ports = Array.from(host.ports(clone), (end) => require('./message-port.cjs').portOf(end));
  return { data: dataOf(clone, ports), ports: Object.freeze(ports) };
}

function structuredClone(...args) {
  required(args, 1, 'structuredClone');
  const { serialize, transferList } = require('./serialize.cjs');
  return deserialize(serialize(args[0], transferList(args[1]))).data;
}

module.exports = { dataOf, deserialize, structuredClone };
