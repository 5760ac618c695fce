const { interfaces, isObject, sequence } = require('./idl.cjs');

function nameOf(name) {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(`${name}`)) throw new TypeError(`'${name}' is not a header name.`);
  return `${name}`.toLowerCase();
}

function valueOfHeader(value) {
  const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r\u0100-\uffff]/.test(text)) throw new TypeError(`'${text}' is not a header value.`);
  return text;
}

class Headers {
  #values = new Map();

  constructor(init = []) {
    if (!isObject(init)) throw new TypeError('Headers are an object or a list of pairs.');
    for (const item of init[Symbol.iterator] ? init : Object.entries(init)) {
      const pair = sequence(item);
      if (pair.length !== 2) throw new TypeError('Each header needs a name and a value.');
      this.append(...pair);
    }
  }

  append(name, value) {
    const earlier = this.has(name) ? `${this.get(name)}, ` : '';
    this.#values.set(nameOf(name), earlier + valueOfHeader(value));
  }

  set(name, value) {
    this.#values.set(nameOf(name), valueOfHeader(value));
  }

  get(name) {
    return this.#values.get(nameOf(name)) ?? null;
  }

  has(name) {
    return this.#values.has(nameOf(name));
  }

  delete(name) {
    this.#values.delete(nameOf(name));
  }

  *entries() {
    for (const name of [...this.#values.keys()].sort()) yield [name, this.#values.get(name)];
  }
}
require('./pair-iterable.cjs').pairIterable(Headers.prototype);

module.exports = interfaces({ Headers });
