// A handle is a kind and a path: names joined by '/', with the root as ''.
const host = require('java:files');
const {
  INTERNAL,
  SERIALIZE,
  dictionary,
  interfaces,
  internalOnly,
  later,
  oneOf,
  required,
  usvString,
} = require('../idl.cjs');

function childPath(folder, given) {
  const name = usvString(given);
  if (/^\.{0,2}$|[/\\]/.test(name)) throw new TypeError(`'${name}' is not a valid file name.`);
  return folder ? `${folder}/${name}` : name;
}

let pathOf;
let relocate;

class FileSystemHandle {
  #kind;
  #path;

  static {
    pathOf = (handle) => handle.#path;
    relocate = (handle, path) => {
      handle.#path = path;
    };
  }

  constructor(token, kind, path) {
    internalOnly(token);
    this.#kind = kind;
    this.#path = path;
  }

  get kind() {
    return this.#kind;
  }

  get name() {
    return this.#path.split('/').at(-1);
  }

  async isSameEntry(other) {
    return this.#kind === other.#kind && this.#path === other.#path;
  }

  async remove(options) {
    await later(host.remove, this.#path, !!dictionary(options).recursive || this.#path === '');
  }

  async queryPermission() {
    return 'granted';
  }

  async requestPermission() {
    return 'granted';
  }

  [SERIALIZE]() {
    return ['opfs/handles.cjs', this.#kind, this.#path];
  }
}

class FileSystemFileHandle extends FileSystemHandle {
  async getFile() {
    const [content, lastModified, type] = await later(host.snapshot, pathOf(this));
    return require('../blob.cjs').revive('File', { name: this.name, lastModified, type }, content);
  }

  async createWritable(options) {
    const { keepExistingData, mode = 'siloed' } = dictionary(options);
    const sharing = oneOf(mode, ['siloed', 'exclusive']);
    const draft = await later(host.draft, pathOf(this), sharing, !!keepExistingData);
    return new (require('./writable.cjs').FileSystemWritableFileStream)(INTERNAL, draft, sharing);
  }

  async move(...args) {
    required(args, 1, 'move');
    const [folder, name] =
      args[0] instanceof FileSystemDirectoryHandle
        ? [pathOf(args[0]), args[1] ?? this.name]
        : [pathOf(this).replace(/\/?[^/]*$/, ''), args[0]];
    const path = childPath(folder, name);
    await later(host.move, pathOf(this), path);
    relocate(this, path);
  }
}

if (require('java:realm').kind() === 'WORKER') {
  FileSystemFileHandle.prototype.createSyncAccessHandle = async function (options) {
    const { mode = 'readwrite' } = host.hasModes() ? dictionary(options) : {};
    const sharing = oneOf(mode, ['readwrite', 'read-only', 'readwrite-unsafe']);
    const handle = await later(host.open, pathOf(this), sharing);
    return new (require('./sync-handle.cjs').FileSystemSyncAccessHandle)(INTERNAL, handle, sharing);
  };
}

class FileSystemDirectoryHandle extends FileSystemHandle {
  async #child(kind, args) {
    required(args, 1, 'Getting a handle');
    const path = childPath(pathOf(this), args[0]);
    await later(host.find, path, kind === 'file', !!dictionary(args[1]).create);
    return revive(kind, path);
  }

  getFileHandle(...args) {
    return this.#child('file', args);
  }

  getDirectoryHandle(...args) {
    return this.#child('directory', args);
  }

  async removeEntry(...args) {
    required(args, 1, 'removeEntry');
    await later(host.remove, childPath(pathOf(this), args[0]), !!dictionary(args[1]).recursive);
  }

  async resolve(descendant) {
    if (await this.isSameEntry(descendant)) return [];
    const prefix = pathOf(this) && `${pathOf(this)}/`;
    return pathOf(descendant).startsWith(prefix) ? pathOf(descendant).slice(prefix.length).split('/') : null;
  }

  async *entries() {
    for (const [name, kind] of await later(host.list, pathOf(this))) {
      yield [name, revive(kind, childPath(pathOf(this), name))];
    }
  }

  async *keys() {
    for await (const [name] of this.entries()) yield name;
  }

  async *values() {
    for await (const [, handle] of this.entries()) yield handle;
  }
}
FileSystemDirectoryHandle.prototype[Symbol.asyncIterator] = FileSystemDirectoryHandle.prototype.entries;

function revive(kind, path) {
  return new (kind === 'file' ? FileSystemFileHandle : FileSystemDirectoryHandle)(INTERNAL, kind, path);
}

module.exports = { ...interfaces({ FileSystemHandle, FileSystemFileHandle, FileSystemDirectoryHandle }), revive };
