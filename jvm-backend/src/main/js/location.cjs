const host = require('java:realm');
const { interfaces } = require('./idl.cjs');

const PARTS = ['protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];

let parsed;

function current() {
  if (parsed?.href !== host.url()) parsed = new (require('./url.cjs').URL)(host.url());
  return parsed;
}

const go = (url, replaces) => require('./history.cjs').navigate(url, replaces);

class Location {
  get href() {
    return host.url();
  }

  set href(url) {
    go(url);
  }

  get origin() {
    return current().origin;
  }

  assign(url) {
    go(url);
  }

  replace(url) {
    go(url, true);
  }

  reload() {
    require('java:page').navigate(host.url());
  }

  toString() {
    return host.url();
  }
}
interfaces({ Location });

const location = new Location();
for (const name of ['href', 'origin']) {
  Object.defineProperty(location, name, {
    ...Object.getOwnPropertyDescriptor(Location.prototype, name),
    enumerable: true,
  });
}
for (const name of PARTS) {
  Object.defineProperty(location, name, {
    enumerable: true,
    get: () => current()[name],
    set: (value) => go(Object.assign(new (require('./url.cjs').URL)(host.url()), { [name]: value })),
  });
}

module.exports = { Location, location, origin: require('java:messages').origin() };
