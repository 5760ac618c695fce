const host = require('java:open-file');
const { raise } = require('../dom-exception.cjs');
const { dictionary, interfaces, internalOnly, toHost, unsigned, viewOf, viewOfHost } = require('../idl.cjs');

function fixedLength(source) {
  const view = viewOf(source);
  if (view.buffer.resizable) throw new TypeError('The buffer must not be resizable.');
  return view;
}

class FileSystemSyncAccessHandle {
  #handle;
  #mode;
  #cursor = 0;

  constructor(token, handle, mode) {
    internalOnly(token);
    this.#handle = handle;
    this.#mode = mode;
  }

  get mode() {
    return this.#mode;
  }

  #position(options) {
    const { at } = dictionary(options);
    return at === undefined ? this.#cursor : unsigned(at);
  }

  #writable() {
    if (this.#mode === 'read-only') {
      this.getSize(); // A closed handle says that first.
      raise('NoModificationAllowedError', 'The handle is read-only.');
    }
    return this.#handle;
  }

  read(buffer, options) {
    const view = fixedLength(buffer);
    const at = this.#position(options);
    const bytes = viewOfHost(host.read(this.#handle, view.length, at));
    view.set(bytes);
    // Past the end, the specification moves the cursor back to the end. Chromium and Firefox do not.
    this.#cursor = at + bytes.length;
    return bytes.length;
  }

  write(buffer, options) {
    const bytes = toHost(fixedLength(buffer));
    const at = this.#position(options);
    const count = host.write(this.#writable(), bytes, at);
    this.#cursor = at + count;
    return count;
  }

  truncate(newSize) {
    const size = unsigned(newSize);
    host.truncate(this.#writable(), size);
    this.#cursor = Math.min(this.#cursor, size);
  }

  getSize() {
    return host.size(this.#handle);
  }

  flush() {
    host.flush(this.#writable());
  }

  close() {
    host.close(this.#handle);
  }
}

if (!require('java:files').hasModes()) delete FileSystemSyncAccessHandle.prototype.mode;

module.exports = interfaces({ FileSystemSyncAccessHandle });
