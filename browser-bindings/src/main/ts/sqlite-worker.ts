import initSqlite from '@sqlite.org/sqlite-wasm';
import { inBrowser } from './environment.js';
import * as java from './java/sqlite-worker.js';

/** The package's types leave out the argument that its loader takes. */
const init = initSqlite as (module: { locateFile?(): string }) => Promise<unknown>;

if (inBrowser() && !('document' in globalThis)) {
  java.run((wasmUrl) => {
    // Some of the built-in file systems would start workers of their own.
    const vfs = { kvvfs: true, opfs: true, 'opfs-vfs': true, 'opfs-wl': true, 'opfs-sahpool': true };
    Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs } } });
    return init(wasmUrl ? { locateFile: () => wasmUrl } : {});
  });
}
