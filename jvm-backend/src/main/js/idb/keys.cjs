// A key is kept as a string that sorts as the key does, and no key's string begins with another's.
// So Java needs only sorted maps, and an index entry is its key followed by the primary key.
const { raise } = require('../dom-exception.cjs');
const { isBufferSource, viewOf } = require('../idl.cjs');
const { isProxy } = require('../proxies.cjs');

const [END, NUMBER, DATE, STRING, BINARY, ARRAY] = ['\0', '1', '2', '3', '4', '5'];
/** Follows a key to make a bound above every entry with that key. */
const ABOVE = '\uffff';
const scratch = new DataView(new ArrayBuffer(8));

/** Flips bits so that the order of the units is the order of the numbers. */
const flip = (units, negative) => units.map((unit, i) => (negative ? unit ^ 0xffff : i ? unit : unit ^ 0x8000));

function encodeNumber(number) {
  scratch.setFloat64(0, number + 0);
  return String.fromCharCode(
    ...flip(
      [0, 2, 4, 6].map((at) => scratch.getUint16(at)),
      number < 0,
    ),
  );
}

function decodeNumber(text) {
  const units = [0, 1, 2, 3].map((i) => text.charCodeAt(i));
  for (const [i, unit] of flip(units, units[0] < 0x8000).entries()) scratch.setUint16(2 * i, unit);
  return scratch.getFloat64(0);
}

const encodeText = (text) => text.replaceAll('\x01', '\x01b').replaceAll(END, '\x01a') + END;
const decodeText = (text) => text.replaceAll('\x01a', END).replaceAll('\x01b', '\x01');

/** Null if the value is not a key. */
function encode(value, within = new Set()) {
  if (typeof value === 'number') return Number.isNaN(value) ? null : NUMBER + encodeNumber(value);
  if (typeof value === 'string') return STRING + encodeText(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : DATE + encodeNumber(value.getTime());
  if (isBufferSource(value)) {
    if ((value.buffer ?? value).detached) return null;
    return BINARY + encodeText(Array.from(viewOf(value), (byte) => String.fromCharCode(byte)).join(''));
  }
  if (!Array.isArray(value) || isProxy(value) || within.has(value)) return null;
  within.add(value);
  let text = ARRAY;
  for (let i = 0; i < value.length; i++) {
    const element = Object.hasOwn(value, i) ? encode(value[i], within) : null;
    if (element === null) return null;
    text += element;
  }
  within.delete(value);
  return text + END;
}

function decode(key) {
  let at = 0;
  const take = (end, skip) => {
    const text = key.slice(at, end);
    at = end + skip;
    return text;
  };
  const next = () => {
    const kind = key[at++];
    if (kind === NUMBER) return decodeNumber(take(at + 4, 0));
    if (kind === DATE) return new Date(decodeNumber(take(at + 4, 0)));
    if (kind !== ARRAY) {
      const text = decodeText(take(key.indexOf(END, at), 1));
      return kind === STRING ? text : Uint8Array.from(text, (unit) => unit.charCodeAt(0)).buffer;
    }
    const elements = [];
    while (key[at] !== END) elements.push(next());
    at++;
    return elements;
  };
  return next();
}

const keyOf = (value) => encode(value) ?? raise('DataError', 'The value is not a valid key.');

module.exports = { ABOVE, encode, decode, keyOf };
