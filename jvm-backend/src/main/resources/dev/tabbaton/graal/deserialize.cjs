// The second half of structured clone. It numbers objects in the order that serialize.cjs did.
const host = require('java:clone');
const { fromHost, required } = require('./idl.cjs');

class Reader {
  constructor(clone, ports) {
    this.clone = clone;
    this.objects = [...ports];
  }

  read(node) {
    if (!Array.isArray(node)) return node;
    switch (node[0]) {
      case 'undefined':
        return undefined;
      case 'bigint':
        return BigInt(node[1]);
      case 'number':
        return Number(node[1]);
      case 'seen':
        return this.objects[node[1]];
      default: {
        const id = this.objects.push(null) - 1;
        this.objects[id] = this.create(node);
        return this.fill(this.objects[id], node);
      }
    }
  }

  create([tag, first, second, third, fourth]) {
    switch (tag) {
      case 'object':
        return {};
      case 'array':
        return new Array(first);
      case 'map':
        return new Map();
      case 'set':
        return new Set();
      case 'error':
        return new globalThis[first]();
      case 'date':
        return new Date(this.read(first));
      case 'regexp':
        return new RegExp(first, second);
      case 'boxed':
        return Object(this.read(first));
      case 'view':
        return new globalThis[first](this.read(second), third, fourth);
      case 'buffer':
        return bufferOf(fromHost(host.bytes(this.clone, first)), second);
      default:
        return require(first).revive(second, third, fourth < 0 ? null : host.attachment(this.clone, fourth));
    }
  }

  fill(object, node) {
    const [tag] = node;
    if (tag === 'set') {
      for (let i = 1; i < node.length; i++) object.add(this.read(node[i]));
    } else if (tag === 'map') {
      for (let i = 1; i < node.length; i += 2) object.set(this.read(node[i]), this.read(node[i + 1]));
    } else if (tag === 'object' || tag === 'array' || tag === 'error') {
      for (let i = tag === 'object' ? 1 : 2; i < node.length; i += 2) {
        const value = this.read(node[i + 1]);
        // Plain assignment would run an inherited setter, such as that of __proto__.
        if (node[i] in object) {
          const enumerable = tag !== 'error';
          Object.defineProperty(object, node[i], { value, enumerable, writable: true, configurable: true });
        } else {
          object[node[i]] = value;
        }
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

/** The value, and the ports that were transferred with it. */
function deserialize(clone) {
  const ports = Array.from(host.ports(clone), (end) => require('./message-port.cjs').portOf(end));
  return { data: new Reader(clone, ports).read(JSON.parse(host.json(clone))), ports: Object.freeze(ports) };
}

function structuredClone(...args) {
  required(args, 1, 'structuredClone');
  const { serialize, transferList } = require('./serialize.cjs');
  return deserialize(serialize(args[0], transferList(args[1]))).data;
}

module.exports = { deserialize, structuredClone };
