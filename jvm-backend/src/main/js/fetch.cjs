const host = require('java:fetch');
const { AbortController, checkSignal, whenAborted } = require('./abort.cjs');
const { Blob, blobOf, contentOf } = require('./blob.cjs');
const { Body, copyOfBody } = require('./body.cjs');
const { STATE, attributes, dictionary, interfaces } = require('./idl.cjs');

const BODILESS = [101, 103, 204, 205, 304];

function absolute(url) {
  const resolved = require('java:url').resolve(`${url}`);
  if (resolved === null) throw new TypeError(`Failed to parse a URL from ${url}`);
  return resolved;
}

class Request extends Body {
  constructor(input, options) {
    const init = dictionary(options);
    const base = input instanceof Request ? input : { url: absolute(input), method: 'GET' };
    const body = init.body ?? (base === input ? copyOfBody(input) : null);
    super(body, init.headers ?? base.headers);
    const given = `${init.method ?? base.method}`;
    const method = /^(delete|get|head|options|post|put)$/i.test(given) ? given.toUpperCase() : given;
    if (body !== null && /^(GET|HEAD)$/.test(method)) throw new TypeError(`A ${method} request has no body.`);
    const signal = checkSignal(init.signal ?? base.signal ?? new AbortController().signal);
    this[STATE] = { url: base.url, method, signal };
  }

  clone() {
    return new Request(this);
  }
}
attributes(Request.prototype, ['url', 'method', 'signal']);

function arrived(response, url) {
  Object.assign(response[STATE], { url, type: 'basic' });
  return response;
}

class Response extends Body {
  constructor(body, options) {
    const { status = 200, statusText = '', headers } = dictionary(options);
    if (!(status >= 200 && status <= 599)) throw new RangeError(`${status} is not a status from 200 to 599.`);
    if (body != null && BODILESS.includes(status)) throw new TypeError(`A ${status} response has no body.`);
    super(body, headers);
    this[STATE] = { status, statusText, url: '', type: 'default', redirected: false };
  }

  static json(value, options) {
    return new Response(new Blob([JSON.stringify(value)], { type: 'application/json' }), options);
  }

  get ok() {
    return this[STATE].status < 300;
  }

  clone() {
    const copy = new Response(copyOfBody(this), this);
    copy[STATE] = { ...this[STATE] };
    return copy;
  }
}
attributes(Response.prototype, ['status', 'statusText', 'url', 'type', 'redirected']);

async function fetch(input, options) {
  const request = new Request(input, options);
  const { url, method, signal } = request;
  const body = contentOf(await request.blob());
  signal.throwIfAborted();
  return new Promise((succeed, fail) => {
    const forget = whenAborted(signal, fail);
    const answered = (status, headers, content) => {
      forget();
      const blob = BODILESS.includes(status) || method === 'HEAD' ? null : blobOf(content, '');
      succeed(arrived(new Response(blob, { status, headers }), url));
    };
    const failed = (why) => {
      forget();
      fail(new TypeError(`Failed to fetch ${url}: ${why}`));
    };
    host.send(method, url, [...request.headers], body, answered, failed);
  });
}

module.exports = { ...interfaces({ Request, Response }), fetch };
