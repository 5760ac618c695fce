const host = require('java:text');
const { required } = require('./idl.cjs');

module.exports = {
  atob(...args) {
    required(args, 1, 'atob');
    return host.atob(`${args[0]}`);
  },
  btoa(...args) {
    required(args, 1, 'btoa');
    return host.btoa(`${args[0]}`);
  },
};
