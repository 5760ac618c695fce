// What Request and Response have in common.
const { Blob } = require('./blob.cjs');
const { Headers } = require('./headers.cjs');
const { isBufferSource } = require('./idl.cjs');

const isStream = (body) => body?.[Symbol.toStringTag] === 'ReadableStream';

function blobOfBody(body) {
  if (body instanceof Blob) return body;
  return new Blob([isBufferSource(body) ? body : `${body}`]);
}

function typeOfBody(body) {
  if (body instanceof Blob) return body.type;
  if (body == null || isStream(body) || isBufferSource(body)) return '';
  const isForm = body[Symbol.toStringTag] === 'URLSearchParams';
  return `${isForm ? 'application/x-www-form-urlencoded' : 'text/plain'};charset=UTF-8`;
}

let copyOfBody;

class Body {
  /** Null, a Blob, or a stream once one was given or asked for. */
  #source;
  #used = false;
  #headers;

  static {
    copyOfBody = (owner) => {
      if (owner.bodyUsed) throw new TypeError('The body has already been read.');
      if (!isStream(owner.#source)) return owner.#source;
      const [kept, copy] = owner.#source.tee();
      owner.#source = kept;
      return copy;
    };
  }

  constructor(given, headers) {
    const body = given?.[Symbol.toStringTag] === 'FormData' ? require('./form-data.cjs').multipart(given) : given;
    this.#source = body == null || isStream(body) ? (body ?? null) : blobOfBody(body);
    this.#headers = new Headers(headers);
    const type = typeOfBody(body);
    if (type && !this.#headers.has('content-type')) this.#headers.set('content-type', type);
  }

  get headers() {
    return this.#headers;
  }

  get body() {
    if (this.#source instanceof Blob) this.#source = this.#source.stream();
    return this.#source;
  }

  get bodyUsed() {
    return this.#used || !!this.#source?.locked;
  }

  async blob() {
    if (this.bodyUsed) throw new TypeError('The body has already been read.');
    this.#used = this.#source !== null;
    const parts = [];
    if (isStream(this.#source)) for await (const chunk of this.#source) parts.push(chunk);
    else if (this.#source) parts.push(this.#source);
    return new Blob(parts, { type: this.#headers.get('content-type') ?? '' });
  }

  async arrayBuffer() {
    return (await this.blob()).arrayBuffer();
  }

  async bytes() {
    return (await this.blob()).bytes();
  }

  async text() {
    return (await this.blob()).text();
  }

  async json() {
    return JSON.parse(await this.text());
  }

  async formData() {
    if (!/^application\/x-www-form-urlencoded/i.test(this.#headers.get('content-type'))) {
      throw require('./dom-exception.cjs').notEmulated('Reading a form that is not URL-encoded');
    }
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await this.arrayBuffer());
    const form = new (require('./form-data.cjs').FormData)();
    // It drops one leading question mark, which here must not be the text's own.
    for (const [name, value] of new (require('./url.cjs').URLSearchParams)(`?${text}`)) form.append(name, value);
    return form;
  }
}

module.exports = { Body, copyOfBody };
