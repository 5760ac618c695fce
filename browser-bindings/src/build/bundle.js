// Bundles the facade with TeaVM's output into a flat dist/, one file for each of the package's exports.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { writeNotices } from './notices.js';
import { FACADE, MINIFIED, ship } from './pipeline.js';

const SQLITE = 'node_modules/@sqlite.org/sqlite-wasm/dist';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = Object.values(manifest.exports)
  .filter((file) => file.endsWith('.js'))
  .map((file) => basename(file, '.js'));
const isWorkerScript = (name) => name.endsWith('-worker');

/** Keeps SQLite's glue in a file of its own, sqlite3.js. */
const separateSqlite = {
  name: 'separate-sqlite',
  setup(bundler) {
    bundler.onResolve({ filter: /^@sqlite\.org\/sqlite-wasm$/ }, () => ({ path: './sqlite3.js', external: true }));
  },
};

const common = { outdir: 'dist', external: Object.keys(manifest.peerDependencies), plugins: [separateSqlite] };
const sources = (names) => names.map((name) => `${FACADE}/${name}.ts`);

/** SQLite's own OPFS back ends are switched off, so users' bundlers must not look for their worker. */
function sqliteGlue() {
  const file = readdirSync(SQLITE).find((name) => name.startsWith('sqlite3-bundler-friendly'));
  const patches = [
    ['new URL("sqlite3-opfs-async-proxy.js", import.meta.url)', 'undefined'],
    ['new URL("sqlite3.wasm"', 'new URL("./sqlite3.wasm"'],
    [' as t };', ' as default };'],
  ];
  let glue = readFileSync(`${SQLITE}/${file}`, 'utf8');
  for (const [from, to] of patches) {
    if (!glue.includes(from)) throw new Error(`SQLite's glue no longer has ${from}`);
    glue = glue.replace(from, to);
  }
  return glue;
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
copyFileSync(`${SQLITE}/sqlite3.wasm`, 'dist/sqlite3.wasm');
const [inPages] = await Promise.all([
  // Splitting is what gives every entry the same BatonError class.
  ship({ ...common, splitting: true, entryPoints: sources(entries.filter((name) => !isWorkerScript(name))) }),
  ship({ ...common, entryPoints: sources([...entries.filter(isWorkerScript), 'broker']) }),
  build({ ...MINIFIED, outfile: 'dist/sqlite3.js', stdin: { contents: sqliteGlue() } }),
]);
writeNotices(inPages, SQLITE);
