import initSqlite from '@sqlite.org/sqlite-wasm';
import { inBrowser } from './environment.js';
import { installFunctions, type Sqlite } from './functions.js';
import * as java from './java/sqlite-worker.js';

export { type Aggregate, defineAggregate, defineFunction } from './functions.js';

/** The package's types leave out the argument that its loader takes. */
const init = initSqlite as unknown as (module: { locateFile?(): string }) => Promise<Sqlite>;

if (inBrowser() && !('document' in globalThis)) {
  java.run(async (wasmUrl) => {
    // Some of the built-in file systems would start workers of their own.
    const vfs = { kvvfs: true, opfs: true, 'opfs-vfs': true, 'opfs-wl': true, 'opfs-sahpool': true };
    Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs } } });
    const sqlite = await init(wasmUrl ? { locateFile: () => wasmUrl } : {}).catch((error) => {
      throw new Error(`${wasmUrl ?? 'sqlite3.wasm'} did not load (${error}). Check that it is served, or set wasmUrl.`);
    });
    installFunctions(sqlite);
    return sqlite;
  });
}
