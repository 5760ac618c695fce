/** Derives the rest of a Web IDL `iterable<name, value>` from its `entries`. */
function pairIterable(prototype) {
  Object.assign(prototype, {
    [Symbol.iterator]: prototype.entries,
    keys() {
      return this.entries().map(([name]) => name);
    },
    values() {
      return this.entries().map(([, value]) => value);
    },
    forEach(callback, self) {
      for (const [name, value] of this.entries()) callback.call(self, value, name, this);
    },
  });
}

module.exports = { pairIterable };
