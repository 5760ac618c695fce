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

/** The modules of one of TeaVM's programs, by name, each with a source map that leads back to the Java. */
async function modulesOf(path, only) {
  const modules = new Map();
  const compacted = compact(readFileSync(path, 'utf8'), readFileSync(`${path}.map`, 'utf8'), only);
  // Java's fields and methods all start with a dollar. They get short names, the same in every module.
  const short = { mangleProps: /^\$/, mangleCache: {} };
  const whole = [...compacted.values()].map(({ code }) => `{${code.replaceAll(/^(im|ex)port .*/gm, '')}}`);
  const { mangleCache } = await transform(whole.join(''), short);
  for (const [name, { code, map }] of compacted) {
    map.sourcesContent = map.sources.map((source) => {
      const file = JAVA_SOURCES.map((root) => `${root}/${source}`).find(existsSync);
      // Dev servers warn about a source that has no text.
      return file ? readFileSync(file, 'utf8') : '// This source is part of TeaVM.';
    });
    const inline = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
    const mapped = `${code}\n//# sourceMappingURL=${inline}`;
    modules.set(name, (await transform(mapped, { ...short, mangleCache, sourcemap: 'inline' })).code);
  }
  return modules;
}

/** Resolves './java/x.js' to TeaVM's program of that name, or else to that module of the page's program. */
const java = {
  name: 'java',
  setup(bundler) {
    bundler.onResolve({ filter: /\/java\/[\w-]+\.js$/ }, ({ path }) => ({ path: resolve(TEAVM, basename(path)) }));
    let page;
    bundler.onLoad({ filter: /[\\/]teavm[\\/][\w-]+\.js$/ }, async ({ path }) => {
      if (existsSync(path)) return { contents: (await modulesOf(path, 'main')).get('main'), resolveDir: FACADE };
      page ??= modulesOf(resolve(TEAVM, 'page.js'));
      return { contents: (await page).get(basename(path, '.js')), resolveDir: FACADE };
    });
  },
};
