// A blob's content stays in Java, where every context can share it.
const host = require('java:blob');
const idl = require('./idl.cjs');

const { SERIALIZE, dictionary, fromHost, inTask, isBufferSource, sequence, toHost, usvString } = idl;

let contentOf;
let adopt;

function mediaType(type = '') {
  const text = `${type}`;
  return /[^ -~]/.test(text) ? '' : text.toLowerCase();
}

function partOf(part) {
  if (part instanceof Blob) return contentOf(part);
  return toHost(isBufferSource(part) ? part : new TextEncoder().encode(`${part}`));
}

/** A `[Clamp]` position, counted from the end if it is negative. */
function position(value, size) {
  const half = Math.abs(value % 1) === 0.5;
  const index = (half ? 2 * Math.round(value / 2) : Math.round(value)) || 0;
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

class Blob {
  #content;
  #type;

  static {
    contentOf = (blob) => blob.#content;
    adopt = (blob, content) => {
      blob.#content = content;
      return blob;
    };
  }

  constructor(parts = [], options = {}) {
    this.#content = host.join(...sequence(parts, partOf));
    this.#type = mediaType(dictionary(options).type);
  }

  get size() {
    return host.size(this.#content);
  }

  get type() {
    return this.#type;
  }

  slice(start = 0, end = this.size, type = '') {
    const from = position(start, this.size);
    return blobOf(host.slice(this.#content, from, Math.max(from, position(end, this.size))), `${type}`);
  }

  arrayBuffer() {
    return inTask(() => fromHost(host.read(this.#content)));
  }

  async bytes() {
    return new Uint8Array(await this.arrayBuffer());
  }

  async text() {
    return new TextDecoder().decode(await this.arrayBuffer());
  }

  stream() {
    return require('./streams.cjs').streamOf(this);
  }

  [SERIALIZE]() {
    return ['blob.cjs', 'Blob', { type: this.#type }, this.#content];
  }
}

class File extends Blob {
  #name;
  #lastModified;

  constructor(...args) {
    idl.required(args, 2, 'File');
    super(sequence(args[0]), args[2]);
    this.#name = usvString(args[1]);
    const { lastModified = Date.now() } = dictionary(args[2]);
    this.#lastModified = Math.trunc(lastModified) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }

  [SERIALIZE]() {
    const { name, type, lastModified } = this;
    return ['blob.cjs', 'File', { name, type, lastModified }, contentOf(this)];
  }
}

function revive(kind, data, content) {
  return adopt(kind === 'File' ? new File([], data.name, data) : new Blob([], data), content);
}

const blobOf = (content, type) => revive('Blob', { type }, content);

module.exports = { ...idl.interfaces({ Blob, File }), contentOf, blobOf, revive };
