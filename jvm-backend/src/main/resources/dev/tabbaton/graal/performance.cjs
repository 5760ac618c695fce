const host = require('java:realm');
const { interfaces } = require('./idl.cjs');

class Performance {
  get timeOrigin() {
    return host.timeOrigin();
  }

  now() {
    return host.now();
  }
}

module.exports = { ...interfaces({ Performance }), performance: new Performance() };
