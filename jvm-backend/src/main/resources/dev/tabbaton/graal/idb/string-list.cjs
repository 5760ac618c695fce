const { INTERNAL, interfaces, internalOnly } = require('../idl.cjs');

class DOMStringList {
  #names;

  constructor(token, names) {
    internalOnly(token);
    this.#names = names;
    Object.assign(this, names);
  }

  get length() {
    return this.#names.length;
  }

  item(index) {
    return this.#names[index] ?? null;
  }

  contains(name) {
    return this.#names.includes(`${name}`);
  }

  [Symbol.iterator]() {
    return this.#names.values();
  }
}

module.exports = {
  ...interfaces({ DOMStringList }),
  namesOf: (items) => new DOMStringList(INTERNAL, items.map(({ name }) => name).sort()),
};
