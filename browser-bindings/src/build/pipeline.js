// The way from TeaVM's output to a file that ships. The package and the tests' own Java both go through it.
import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { compact } from './compact/index.js';
import { squeeze } from './squeeze.js';

export const FACADE = 'browser-bindings/src/main/ts';
const TEAVM = 'browser-bindings/target/teavm';
const JAVA_SOURCES = ['core/src/main/java', 'browser-bindings/src/main/java'];

export const MINIFIED = { bundle: true, minify: true, format: 'esm', target: 'es2022', logLevel: 'error' };

/** Bundles and minifies what these options of esbuild name, and gives the paths of the sources that went in. */
export async function ship({ plugins = [], ...options }) {
  const { metafile } = await build({
    ...MINIFIED,
    ...options,
    sourcemap: true,
    metafile: true,
    plugins: [...plugins, java],
  });
  const scripts = Object.keys(metafile.outputs).filter((file) => file.endsWith('.js'));
  await Promise.all(scripts.map(squeeze));
  return Object.keys(metafile.inputs);
}

/** Shortens Java's field and method names, which all start with a dollar. */
async function shortenNames(code) {
  return (await transform(code, { mangleProps: /^\$/, sourcemap: 'inline' })).code;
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
