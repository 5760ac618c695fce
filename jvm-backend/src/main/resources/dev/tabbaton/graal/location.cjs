const { missingMembers } = require('./missing.cjs');
const { notEmulated } = require('./dom-exception.cjs');
const { interfaces } = require('./idl.cjs');

const parts = require('java:url').parse(require('java:realm').url(), null);

class Location {
  toString() {
    return parts.href;
  }
}
interfaces({ Location });
missingMembers(Location.prototype, 'location', ['assign', 'reload', 'replace']);

const location = new Location();
for (const name of ['href', 'origin', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
  Object.defineProperty(location, name, {
    enumerable: true,
    get: () => parts[name],
    set() {
      throw notEmulated(`Setting location.${name}`);
    },
  });
}

module.exports = { location, origin: parts.origin };
