const { INTERNAL, STATE, interfaces, internalOnly } = require('../idl.cjs');

class DOMStringList {
  constructor(token, names) {
    internalOnly(token);
    this[STATE] = names;
    Object.assign(this, names);
  }

  get length() {
    return this[STATE].length;
  }

  item(index) {
    return this[STATE][index] ?? null;
  }

  contains(name) {
    return this[STATE].includes(`${name}`);
  }

  [Symbol.iterator]() {
    return this[STATE].values();
  }
}

module.exports = {
  ...interfaces({ DOMStringList }),
  namesOf: (items) => new DOMStringList(INTERNAL, items.map(({ name }) => name).sort()),
};
