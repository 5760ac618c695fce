// Gathers the licences of the code that the bundles take in, since those ask to travel with it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const TEAVM = `The bundles contain parts of TeaVM's runtime and class library (https://teavm.org), under the Apache License 2.0,
whose text is given here for @sqlite.org/sqlite-wasm.`;

function licenceIn(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return readFileSync(`${folder}/${file}`, 'utf8');
}

/** `inputs` are the paths of the bundled sources, and `sqlite` is the folder that the wasm came from. */
export function writeNotices(inputs, sqlite) {
  const packages = new Set(inputs.flatMap((path) => path.match(/^node_modules\/((@[^/]+\/)?[^/]+)/)?.[1] ?? []));
  const parts = [...packages].sort().map((name) => `== ${name} ==\n\n${licenceIn(`node_modules/${name}`)}`);
  parts.push(`== TeaVM ==\n\n${TEAVM}\n`, `== @sqlite.org/sqlite-wasm ==\n\n${licenceIn(sqlite)}`);
  writeFileSync('dist/NOTICES.txt', parts.join('\n'));
}
