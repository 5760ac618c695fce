// Turns src/main/js, and the parts of the libraries that it reaches, into the resources that Globals.java loads.
// Each file stays a resource of its own, so that a context parses and runs only those that its page uses.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { builtInsScript } from './built-ins.js';
import { compile, used } from './compile.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const OWN = join(ROOT, 'src/main/js');
const LIBRARIES = join(ROOT, 'node_modules');
const OUT = join(ROOT, 'target/classes/dev/tabbaton/graal/js');
const HAPPY_DOM = 'happy-dom/lib/';

/** What a library gets in place of these. It finds the page's own events, blobs and addresses there. */
const STAND_INS = {
  [`${HAPPY_DOM}browser/utilities/BrowserFrameNavigator.js`]: 'dom/navigator.cjs',
  [`${HAPPY_DOM}event/Event.js`]: 'dom/event.cjs',
  [`${HAPPY_DOM}event/EventTarget.js`]: 'dom/target.cjs',
  [`${HAPPY_DOM}exception/DOMException.js`]: 'dom/exception.cjs',
  [`${HAPPY_DOM}file/Blob.js`]: 'dom/blob.cjs',
  [`${HAPPY_DOM}file/File.js`]: 'dom/file.cjs',
  [`${HAPPY_DOM}html-parser/HTMLParser.js`]: 'dom/parser.cjs',
  [`${HAPPY_DOM}nodes/element/ElementEventAttributeUtility.js`]: 'dom/handlers.cjs',
  [`${HAPPY_DOM}window/WindowBrowserContext.js`]: 'dom/settings.cjs',
  entities: 'dom/entities.cjs',
  tr46: 'domain-names.cjs',
  url: 'url.cjs',
};

/** The folders of happy-dom that are the DOM. The rest of it is a browser, and we have our own. */
const DOM = new RegExp(
  `^${HAPPY_DOM}(animation|css|custom-element|dom[\\w-]*|event|form-data|[\\w-]+-observer|match-media|nodes|range|screen|selection|svg|tree-walker|validity-state|xml-serializer)/`,
);
const NOT_DOM = new RegExp(
  `^(${HAPPY_DOM}(browser|canvas|fetch|javascript|module|window)/|(buffer.*|crypto|stream.*)$)`,
);

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());
const nameIn = (folder, file) => relative(folder, file).replaceAll(sep, '/');
const isOwn = (name) => own.includes(name);
const fileOf = (name) => join(isOwn(name) ? OWN : LIBRARIES, name);

const own = filesIn(OWN).map((file) => nameIn(OWN, file));
const wanted = new Set(own);

/** The name under which `from` finds `specifier` at run time. */
function link(from, specifier) {
  if (/^(java|build):/.test(specifier)) return specifier;
  let name = specifier.startsWith('.') ? posix.join(posix.dirname(from), specifier) : specifier;
  if (!isOwn(from) && STAND_INS[name]) return STAND_INS[name];
  if (!isOwn(from) && NOT_DOM.test(name)) return 'dom/nothing.cjs';
  if (!/\.(c?js|json)$/.test(name)) name = nameIn(LIBRARIES, createRequire(fileOf(from)).resolve(specifier));
  wanted.add(name);
  return name;
}

/** The classes that one of happy-dom's files puts on a window, each with its own file. */
function classesOf(file) {
  const imports = readFileSync(join(LIBRARIES, HAPPY_DOM, 'window', file), 'utf8').matchAll(/from '\.\.\/(.*)';/g);
  const names = [...imports].map(([, path]) => HAPPY_DOM + path);
  return names
    .filter((name) => DOM.test(name) && !STAND_INS[name] && !/Enum|Utility|Stack|Manager|MessagePort/.test(name))
    .map((name) => [basename(name, '.js'), link('globals.cjs', name)]);
}

function save(name, text) {
  mkdirSync(dirname(join(OUT, name)), { recursive: true });
  writeFileSync(join(OUT, name), text);
}

const saveData = (name, json) => save(name, compile(name, `module.exports = JSON.parse(${JSON.stringify(json)});`));

function licences() {
  const packages = new Set([...wanted].filter((name) => !isOwn(name)).map((name) => name.split('/')[0]));
  return [...packages].map((name) => {
    const file = readdirSync(join(LIBRARIES, name)).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${readFileSync(join(LIBRARIES, name, file), 'utf8')}`;
  });
}

function build() {
  rmSync(OUT, { recursive: true, force: true });
  const needWindow = classesOf('WindowContextClassExtender.js');
  const files = Object.fromEntries([...classesOf('BrowserWindow.js'), ...needWindow]);
  saveData('build/dom', JSON.stringify({ files, needWindow: needWindow.map(([name]) => name) }));
  // The set grows while it is read.
  for (const name of wanted) {
    const code = readFileSync(fileOf(name), 'utf8');
    if (name.endsWith('.json')) saveData(name, code);
    else if (name !== 'require.cjs')
      save(
        name,
        compile(name, code, (to) => link(name, to), isOwn(name)),
      );
  }
  const start = builtInsScript(used) + readFileSync(fileOf('require.cjs'));
  save('require.cjs', `((load) => { 'use strict'; ${start}return require; })`);
  save('LICENSES.txt', licences().join('\n\n'));
}

build();
