import { inBrowser, inMemory } from './environment.js';
import { collations, definitions } from './functions.js';
import bridge from './java/bridge.js';
import type { run } from './java/sqlite-worker.js';
import { loadSqlite } from './load-sqlite.js';

/** Starts one of the database's two worker programs, unless this is not a browser's worker. */
export function runWorker(program: typeof run): void {
  if (!inBrowser() || inMemory() || 'document' in globalThis) return;
  const load = (wasmUrl: string | null) =>
    loadSqlite(wasmUrl ?? new URL('./sqlite3.wasm', import.meta.url)).catch((error) => {
      throw new Error(`${wasmUrl ?? 'sqlite3.wasm'} did not load (${error}). Check that it is served, or set wasmUrl.`);
    });
  program(load, bridge, definitions, collations);
}
