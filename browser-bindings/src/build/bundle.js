// Bundles the facade with TeaVM's output into a flat dist/, one file for each of the package's exports.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { compact } from './compact/index.js';
import { writeNotices } from './notices.js';
import { squeeze } from './squeeze.js';

const FACADE = 'browser-bindings/src/main/ts';
const TEAVM = 'browser-bindings/target/teavm';
const JAVA_SOURCES = ['core/src/main/java', 'browser-bindings/src/main/java'];
const SQLITE = 'node_modules/@sqlite.org/sqlite-wasm/dist';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = Object.values(manifest.exports)
  .filter((file) => file.endsWith('.js'))
  .map((file) => basename(file, '.js'));
const isWorkerScript = (name) => name.endsWith('-worker');

/** Shortens Java's field and method names, which all start with a dollar. */
async function shortenNames(code) {
  const sqliteFields = /^\$(iVersion|szOsFile|mxPathname)$/;
  return (await transform(code, { mangleProps: /^\$/, reserveProps: sqliteFields, sourcemap: 'inline' })).code;
}

/** Resolves './java/x.js' to TeaVM's module, and carries its source map back to the Java. */
const java = {
  name: 'java',
  setup(bundler) {
    bundler.onResolve({ filter: /\/java\/[\w-]+\.js$/ }, ({ path }) => ({ path: resolve(TEAVM, basename(path)) }));
    bundler.onLoad({ filter: /[\\/]teavm[\\/][\w-]+\.js$/ }, async ({ path }) => {
      const { code, map } = compact(readFileSync(path, 'utf8'), readFileSync(`${path}.map`, 'utf8'));
      map.sourcesContent = map.sources.map((source) => {
        const file = JAVA_SOURCES.map((root) => `${root}/${source}`).find(existsSync);
        // Dev servers warn about a source that has no text.
        return file ? readFileSync(file, 'utf8') : '// This source is part of TeaVM.';
      });
      const inline = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
      const contents = await shortenNames(`${code}\n//# sourceMappingURL=${inline}`);
      return { contents, resolveDir: FACADE };
    });
  },
};

/** Keeps SQLite's glue in a file of its own, sqlite3.js. */
const separateSqlite = {
  name: 'separate-sqlite',
  setup(bundler) {
    bundler.onResolve({ filter: /^@sqlite\.org\/sqlite-wasm$/ }, () => ({ path: './sqlite3.js', external: true }));
  },
};

const common = {
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  outdir: 'dist',
  sourcemap: true,
  logLevel: 'error',
  external: Object.keys(manifest.peerDependencies),
  plugins: [java, separateSqlite],
};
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
const [pages] = await Promise.all([
  // Splitting is what gives every entry the same BatonError class.
  build({
    ...common,
    splitting: true,
    metafile: true,
    entryPoints: sources(entries.filter((name) => !isWorkerScript(name))),
  }),
  build({ ...common, entryPoints: sources([...entries.filter(isWorkerScript), 'broker']) }),
  build({
    ...common,
    outdir: undefined,
    outfile: 'dist/sqlite3.js',
    sourcemap: false,
    stdin: { contents: sqliteGlue() },
  }),
]);
const mapped = readdirSync('dist').filter((name) => name.endsWith('.js.map'));
await Promise.all(mapped.map((name) => squeeze(`dist/${basename(name, '.map')}`)));
writeNotices(Object.keys(pages.metafile.inputs), SQLITE);
