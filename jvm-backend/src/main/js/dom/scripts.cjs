// <script>: those of the page's HTML in a browser's order, and those that a script inserts, as bundlers do for chunks.
const host = require('java:page');
const realm = require('java:realm');
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const { document, loading } = require('../document.cjs');
const { addressIn, announce, whenConnected } = require('./loaders.cjs');

const started = new WeakSet();
const report = (error) => require('../errors.cjs').reportError(error);

/** One of classic, module and importmap, or null for a script that is only data. */
function kindOf(script) {
  const type = (script.getAttribute('type') ?? '').trim().toLowerCase();
  if (type === 'module' || type === 'importmap') return type;
  const isClassic = type === '' || /^(text|application)\/(x-)?(java|ecma)script$/.test(type);
  return isClassic && !script.hasAttribute('nomodule') ? 'classic' : null;
}

function mapImports(json) {
  const { imports = {}, scopes = {} } = JSON.parse(json);
  if (Object.keys(scopes).length > 0) throw require('../dom-exception.cjs').notEmulated("An import map's scopes");
  for (const [specifier, address] of Object.entries(imports)) host.mapImport(specifier, address);
}

function run(script) {
  const kind = kindOf(script);
  const isInline = !script.hasAttribute('src');
  const url = isInline ? null : addressIn(script, 'src');
  if (!isInline && !host.exists(url)) return announce(script, 'error');
  const outer = loading.currentScript;
  try {
    if (kind === 'importmap') {
      mapImports(script.textContent);
    } else if (kind === 'module') {
      import(url ?? host.inlineModule(script.textContent)).then(undefined, report);
    } else {
      loading.currentScript = script;
      if (isInline) host.runInline(script.textContent);
      else require('java:workers').runScript(url);
    }
  } catch (error) {
    report(error);
  }
  loading.currentScript = outer;
  if (!isInline) realm.afterJobs(() => announce(script, 'load'));
}

/** Runs a `javascript:` URL. */
function runAddress(url) {
  try {
    host.runInline(url.slice(url.indexOf(':') + 1).replace(/(%[\da-f]{2})+/gi, decodeURIComponent));
  } catch (error) {
    report(error);
  }
}

function adapt(HTMLScriptElement) {
  whenConnected(HTMLScriptElement, (script) => {
    const isExternal = script.hasAttribute('src');
    // The parser marks its scripts, which never run when they came from innerHTML.
    if (script[PropertySymbol.disableEvaluation] || started.has(script) || !kindOf(script)) return;
    if (!isExternal && !script.textContent) return;
    started.add(script);
    if (isExternal || kindOf(script) === 'module') realm.task(() => run(script));
    else run(script);
  });
}

/** Runs each in a task of its own. */
function runInOrder([first, ...rest], then) {
  realm.task(() => {
    if (!first) return then();
    run(first);
    runInOrder(rest, then);
  });
}

/** Runs the parsed page's scripts. `parsed` is called between those that block the parser and those that wait for it. */
function runScripts(parsed, done) {
  const scripts = [...document.querySelectorAll('script')].filter((each) => kindOf(each) && !each.closest('noscript'));
  const waits = (script) => kindOf(script) === 'module' || script.matches('[src][defer], [src][async]');
  const blocking = scripts.filter((script) => !waits(script));
  runInOrder(blocking, () => parsed(() => runInOrder(scripts.filter(waits), done)));
}

module.exports = { adapt, runAddress, runScripts };
