// Writes go to a draft in Java, which replaces the file when the stream closes.
const host = require('java:open-file');
const { Blob, contentOf } = require('../blob.cjs');
const { raise } = require('../dom-exception.cjs');
const {
  dictionary,
  interfaces,
  internalOnly,
  isBufferSource,
  isObject,
  later,
  oneOf,
  required,
} = require('../idl.cjs');
const { WritableStream } = require('../streams.cjs');

const NEEDS = { write: 'data', seek: 'position', truncate: 'size' };

/** An `unsigned long long`, which wraps instead of throwing. Java needs it exact, so it is capped. */
function offset(value) {
  const wrapped = Number.isFinite(+value) ? BigInt.asUintN(64, BigInt(Math.trunc(+value))) : 0;
  return Math.min(Number(wrapped), Number.MAX_SAFE_INTEGER);
}

const optional = (value, convert) => (value == null ? value : convert(value));
const blobOf = (data) => (data instanceof Blob ? data : new Blob([data]));

/** Converts a chunk, and copies its bytes. */
function commandOf(chunk) {
  const isData = chunk instanceof Blob || isBufferSource(chunk) || (chunk != null && !isObject(chunk));
  const { type, data, position, size } = isData ? { type: 'write', data: chunk } : dictionary(chunk);
  return {
    type: oneOf(type, Object.keys(NEEDS)),
    data: optional(data, blobOf),
    position: optional(position, offset),
    size: optional(size, offset),
  };
}

function checkComplete(command) {
  const { type } = command;
  const needed = NEEDS[type];
  if (command[needed] === undefined) raise('SyntaxError', `A ${type} command needs its ${needed}.`);
  if (command[needed] === null) throw new TypeError(`A ${type} command's ${needed} cannot be null.`);
  return command;
}

function sinkFor(draft) {
  let cursor = 0;
  const apply = async ({ type, data, position, size }) => {
    if (type === 'truncate') {
      await later(host.resizeDraft, draft, size);
      cursor = Math.min(cursor, size);
      return;
    }
    cursor = position ?? cursor;
    // Past the end, the specification lets an empty write grow the file. Chromium and Firefox do not.
    if (type === 'write' && data.size > 0) {
      await later(host.writeDraft, draft, contentOf(data), cursor);
      cursor += data.size;
    }
  };
  const abort = () => later(host.closeDraft, draft, false);
  return {
    async write(chunk) {
      try {
        await apply(checkComplete(commandOf(chunk)));
      } catch (error) {
        await abort();
        throw error;
      }
    },
    close: () => later(host.closeDraft, draft, true),
    abort,
  };
}

class FileSystemWritableFileStream extends WritableStream {
  #mode;

  constructor(token, draft, mode) {
    internalOnly(token);
    super(sinkFor(draft));
    this.#mode = mode;
  }

  get mode() {
    return this.#mode;
  }

  /** An argument that does not convert never reaches the stream, which stays usable. */
  async write(chunk) {
    const command = commandOf(chunk);
    const writer = this.getWriter();
    const written = writer.write(command);
    writer.releaseLock();
    return written;
  }

  async seek(...args) {
    required(args, 1, 'seek');
    return this.write({ type: 'seek', position: offset(args[0]) });
  }

  async truncate(...args) {
    required(args, 1, 'truncate');
    return this.write({ type: 'truncate', size: offset(args[0]) });
  }
}

module.exports = interfaces({ FileSystemWritableFileStream });
