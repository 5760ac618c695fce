// Stand-ins for what browsers have and the emulator does not. Feature tests find them, and any use says so.
const { notEmulated } = require('./dom-exception.cjs');

function missing(what) {
  const refuse = () => {
    throw notEmulated(what);
  };
  const get = (target, key) => (typeof key === 'symbol' || key in target ? target[key] : refuse());
  return new Proxy(class {}, { apply: refuse, construct: refuse, set: refuse, get });
}

function missingMembers(holder, holderName, names) {
  for (const name of names) {
    Object.defineProperty(holder, name, { get: () => missing(`${holderName}.${name}`), configurable: true });
  }
}

module.exports = { missing, missingMembers };
