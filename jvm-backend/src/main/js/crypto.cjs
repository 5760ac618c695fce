// Seeded, and so of no use for secrets.
const host = require('java:realm');
const { failure } = require('./dom-exception.cjs');
const { fromHost, inTask, interfaces, oneOf, toHost, viewOf } = require('./idl.cjs');
const { missingMembers } = require('./missing.cjs');

const randomBytes = (length) => new Uint8Array(fromHost(host.randomBytes(length)));

class SubtleCrypto {
  async digest(algorithm, data) {
    const name = `${algorithm?.name ?? algorithm}`.toUpperCase();
    oneOf(name, ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512']);
    const bytes = toHost(data);
    return inTask(() => fromHost(host.digest(name, bytes)));
  }
}
missingMembers(SubtleCrypto.prototype, 'crypto.subtle', [
  'decrypt',
  'deriveBits',
  'deriveKey',
  'encrypt',
  'exportKey',
  'generateKey',
  'importKey',
  'sign',
  'unwrapKey',
  'verify',
  'wrapKey',
]);

class Crypto {
  getRandomValues(array) {
    const view = viewOf(array);
    if (!/Int|Uint/.test(array[Symbol.toStringTag])) {
      throw failure('TypeMismatchError', 'getRandomValues needs an array of integers.');
    }
    if (view.length > 65536) throw failure('QuotaExceededError', 'getRandomValues fills at most 65536 bytes.');
    view.set(randomBytes(view.length));
    return array;
  }
}

if (host.isSecure()) {
  Crypto.prototype.subtle = new SubtleCrypto();
  Crypto.prototype.randomUUID = () => {
    const bytes = randomBytes(16);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  };
}

module.exports = { ...interfaces({ Crypto, SubtleCrypto }), crypto: new Crypto() };
