// SharedArrayBuffer, for a page that is cross-origin isolated. The engine's own cannot leave its context, so this one is an
// ordinary buffer over bytes that Java keeps. One thread runs at a time, which makes every access atomic.
const host = require('java:shared-memory');
const realm = require('java:realm');
const { notEmulated } = require('./dom-exception.cjs');
const { SERIALIZE, SHARED, interfaces, unsigned } = require('./idl.cjs');

const lengthOf = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'byteLength').get;

function bufferOn(memory) {
  const buffer = Object.setPrototypeOf(new ArrayBuffer(host.bytes(memory)), SharedArrayBuffer.prototype);
  return Object.defineProperty(buffer, SHARED, { value: memory });
}

// biome-ignore lint/suspicious/noShadowRestrictedNames: It takes that one's place.
class SharedArrayBuffer {
  constructor(length = 0, options = undefined) {
    if (options?.maxByteLength !== undefined) throw notEmulated('A growable SharedArrayBuffer');
    // biome-ignore lint/correctness/noConstructorReturn: Only a real buffer can be viewed.
    return bufferOn(host.allocate(unsigned(length)));
  }

  get byteLength() {
    return lengthOf.call(this);
  }

  get growable() {
    return false;
  }

  slice(start, end) {
    const part = new Uint8Array(this).subarray(start, end);
    const copy = new SharedArrayBuffer(part.length);
    new Uint8Array(copy).set(part);
    return copy;
  }

  [SERIALIZE]() {
    return ['shared-memory.cjs', 'SharedArrayBuffer', null, this[SHARED]];
  }
}
interfaces({ SharedArrayBuffer });

/** The memory and the byte at which `array[index]` lies. */
function placeOf(array, index) {
  Atomics.load(array, index);
  if (!(array instanceof Int32Array || array instanceof BigInt64Array)) {
    throw new TypeError('Only an Int32Array or a BigInt64Array can be waited on.');
  }
  return [array.buffer[SHARED], array.byteOffset + Math.trunc(index) * array.BYTES_PER_ELEMENT];
}

/** Gives the outcome of a wait that need not begin, or else what `begin` gives. */
function waitOn(array, index, value, timeout, begin) {
  const [memory, at] = placeOf(array, index);
  if (!memory) throw new TypeError('Only shared memory can be waited on.');
  if (Atomics.load(array, index) !== (array instanceof Int32Array ? value | 0 : BigInt(value))) return 'not-equal';
  const limit = Number.isNaN(+timeout) ? Infinity : +timeout;
  return limit > 0 ? begin(memory, at, limit) : 'timed-out';
}

function install() {
  require('./globals.cjs').define('SharedArrayBuffer', SharedArrayBuffer);
  const replacements = {
    /** A loop that waits for another thread must let it run, as one that waits for the clock does. */
    load(array, index) {
      realm.now();
      return Atomics.load(array, index);
    },
    notify(array, index, count = Infinity) {
      const [memory, at] = placeOf(array, index);
      return memory ? host.notify(memory, at, +count) : 0;
    },
    wait(array, index, value, timeout) {
      if (realm.kind() === 'PAGE') throw new TypeError('Atomics.wait cannot be called in a page.');
      return waitOn(array, index, value, timeout, host.wait);
    },
    waitAsync(array, index, expected, timeout) {
      const begin = (...place) => new Promise((resolve) => host.waitAsync(...place, resolve));
      const value = waitOn(array, index, expected, timeout, begin);
      return { async: typeof value !== 'string', value };
    },
  };
  for (const [name, value] of Object.entries(replacements)) {
    Object.defineProperty(Atomics, name, { value, writable: true, configurable: true });
  }
}

module.exports = { install, revive: (_kind, _data, memory) => bufferOn(memory) };
