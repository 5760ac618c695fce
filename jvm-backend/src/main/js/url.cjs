const host = require('java:url');
const { URL, URLSearchParams } = require('whatwg-url');
const { interfaces } = require('./idl.cjs');

URL.createObjectURL = (blob) => host.register(require('./blob.cjs').contentOf(blob), blob.type);
URL.revokeObjectURL = (url) => void host.revoke(`${url}`);

module.exports = interfaces({ URL, URLSearchParams });
