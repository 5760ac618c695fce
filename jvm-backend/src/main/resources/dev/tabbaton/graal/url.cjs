const host = require('java:url');
const { STATE, attributes, interfaces, required, usvString } = require('./idl.cjs');

const PARTS = ['href', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];

function parse(args) {
  required(args, 1, 'URL');
  return host.parse(usvString(args[0]), args[1] === undefined ? null : usvString(args[1]));
}

class URL {
  #query;

  constructor(...args) {
    this[STATE] = parse(args);
    if (!this[STATE]) throw new TypeError(`Invalid URL: ${args[0]}`);
  }

  static {
    attributes(URL.prototype, ['origin', ...PARTS]);
    for (const part of PARTS) {
      Object.defineProperty(URL.prototype, part, {
        set(value) {
          const text = usvString(value);
          this[STATE] = part === 'href' ? new URL(text)[STATE] : host.change(this.href, part, text);
          if (part === 'href' || part === 'search') this.#query?.reset(this.search);
        },
      });
    }
  }

  static canParse(...args) {
    return !!parse(args);
  }

  static parse(...args) {
    return parse(args) ? new URL(...args) : null;
  }

  static createObjectURL(blob) {
    return host.register(require('./blob.cjs').contentOf(blob), blob.type);
  }

  static revokeObjectURL(url) {
    host.revoke(`${url}`);
  }

  get searchParams() {
    this.#query ??= require('./url-search-params.cjs').linked(this.search, (search) => {
      this[STATE] = host.change(this.href, 'search', search);
    });
    return this.#query.params;
  }

  toString() {
    return this[STATE].href;
  }

  toJSON() {
    return this[STATE].href;
  }
}

/** An address that a script gave, made absolute against its own. */
const resolve = (url) => new URL(url, require('java:realm').url()).href;

module.exports = { ...interfaces({ URL }), resolve };
