// Loading this turns the page's document into happy-dom's, in place.
const host = require('java:page');
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const { document } = require('../document.cjs');
const { constructOn } = require('./target.cjs');
const { window } = require('./window.cjs');
require('./corrections.cjs');

constructOn(document, window.HTMLDocument);
document[PropertySymbol.defaultView] = window;

/** Runs none of the scripts. */
function parse(html) {
  new (require('./parser.cjs').default)(window).parse(html, document);
  const base = document.querySelector('base[href]');
  if (base) host.setBase(base.getAttribute('href'));
}

module.exports = { document, parse };
