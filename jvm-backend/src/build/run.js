// What Maven runs. It installs the libraries and builds the globals, each only if what it is made from has changed.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isStale = (output, inputs) => inputs.some((file) => changedAt(file) > changedAt(output));
const filesIn = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`)];

if (isStale('node_modules/.package-lock.json', ['package-lock.json'])) {
  execSync('npm ci --ignore-scripts --no-audit --no-fund --loglevel=error', { stdio: 'inherit' });
}
const sources = ['package-lock.json', ...filesIn('src/build'), ...filesIn('src/main/js')];
if (isStale('target/classes/dev/tabbaton/graal/js/LICENSES.txt', sources)) await import('./globals.js');
