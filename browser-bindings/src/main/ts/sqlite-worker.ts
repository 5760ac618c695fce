import { inBrowser, inMemory } from './environment.js';
import { collations, definitions } from './functions.js';
import bridge from './java/bridge.js';
import * as java from './java/sqlite-worker.js';
import { loadSqlite } from './load-sqlite.js';

export { type Aggregate, defineAggregate, defineCollation, defineFunction } from './functions.js';

if (inBrowser() && !inMemory() && !('document' in globalThis)) {
  const load = (wasmUrl: string | null) =>
    loadSqlite(wasmUrl ?? new URL('./sqlite3.wasm', import.meta.url)).catch((error) => {
      throw new Error(`${wasmUrl ?? 'sqlite3.wasm'} did not load (${error}). Check that it is served, or set wasmUrl.`);
    });
  java.run(load, bridge, definitions, collations);
}
