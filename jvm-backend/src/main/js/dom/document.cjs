// Loading this turns the page's document into happy-dom's, in place.
const host = require('java:page');
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const { document } = require('../document.cjs');
const { constructOn } = require('./target.cjs');
const { window } = require('./window.cjs');
require('./corrections.cjs');

constructOn(document, window.HTMLDocument);
document[PropertySymbol.defaultView] = window;

for (const name of ['open', 'write', 'writeln']) {
  window.Document.prototype[name] = () => {
    throw require('../dom-exception.cjs').notEmulated(`document.${name}`);
  };
}

/** The body's handlers for these events are the window's. */
const WINDOW_HANDLERS =
  /^on(beforeunload|hashchange|load|message|offline|online|pagehide|pageshow|popstate|storage|unload)$/;

/** Runs none of the scripts. */
function parse(html) {
  new (require('./parser.cjs').default)(window).parse(html, document);
  const base = document.querySelector('base[href]');
  if (base) host.setBase(base.getAttribute('href'));
  for (const name of document.body.getAttributeNames().filter((each) => WINDOW_HANDLERS.test(each))) {
    globalThis[name] = require('./handlers.cjs').compile(document.body.getAttribute(name));
  }
}

module.exports = { document, parse };
