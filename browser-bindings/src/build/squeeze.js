// A second minifier, after esbuild. It gives like code like names, which gzip rewards.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { minify } from '@swc/core';
import { numberLabels } from './labels.js';

/** Rewrites a bundle and its source map in place. */
export async function squeeze(file) {
  // No chunk has side effects, so a bundler would warn of each bare import. Spaces keep the source map true.
  const bundle = readFileSync(file, 'utf8').replaceAll(/import"\.\/chunk-\w+\.js";/g, (bare) =>
    ' '.repeat(bare.length),
  );
  const minified = await minify(bundle, {
    module: true,
    ecma: 2022,
    // An inlined function can become a closure that is made anew at each call.
    compress: { passes: 2, inline: 0, reduce_funcs: false, directives: false },
    mangle: true,
    sourceMap: { content: readFileSync(`${file}.map`, 'utf8') },
    inlineSourcesContent: true,
  });
  const { code, map } = numberLabels(minified.code, minified.map);
  writeFileSync(file, `${code}\n//# sourceMappingURL=${basename(file)}.map\n`);
  writeFileSync(`${file}.map`, map);
}
