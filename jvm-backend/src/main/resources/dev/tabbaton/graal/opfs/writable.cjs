// Writes go to a draft in Java, which replaces the file when the stream closes.
const host = require('java:open-file');
const { Blob, contentOf } = require('../blob.cjs');
const { raise } = require('../dom-exception.cjs');
const { interfaces, internalOnly, isBufferSource, isObject, later, oneOf, unsigned } = require('../idl.cjs');
const { WritableStream } = require('../streams.cjs');

function commandOf(chunk) {
  const isData = chunk instanceof Blob || isBufferSource(chunk) || (chunk != null && !isObject(chunk));
  return isData ? { type: 'write', data: chunk } : dictionaryOf(chunk);
}

function dictionaryOf(command) {
  const type = oneOf(command?.type, ['write', 'seek', 'truncate']);
  const needed = { write: 'data', seek: 'position', truncate: 'size' }[type];
  if (command[needed] === undefined) raise('SyntaxError', `A ${type} command needs its ${needed}.`);
  if (command[needed] === null) throw new TypeError(`A ${type} command's ${needed} cannot be null.`);
  return command;
}

function sinkFor(draft) {
  let cursor = 0;
  const apply = async ({ type, data, position, size }) => {
    if (type === 'truncate') {
      await later(host.resizeDraft, draft, unsigned(size));
      cursor = Math.min(cursor, unsigned(size));
      return;
    }
    cursor = position == null ? cursor : unsigned(position);
    if (type === 'write') {
      const blob = new Blob([data]);
      await later(host.writeDraft, draft, contentOf(blob), cursor);
      cursor += blob.size;
    }
  };
  const abort = () => later(host.closeDraft, draft, false);
  return {
    async write(chunk) {
      try {
        await apply(commandOf(chunk));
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

  async write(chunk) {
    const writer = this.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  }

  seek(position) {
    return this.write({ type: 'seek', position });
  }

  truncate(size) {
    return this.write({ type: 'truncate', size });
  }
}

module.exports = interfaces({ FileSystemWritableFileStream });
