// What scripts, links and frames have in common: they load something once they are in the document.
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');

/** Calls `onReady` in place of happy-dom's own loading, when an element is inserted or an inserted one gets an attribute. */
function whenConnected({ prototype }, onReady) {
  const plain = Object.getPrototypeOf(prototype);
  for (const hook of [PropertySymbol.connectedToDocument, PropertySymbol.onSetAttribute]) {
    prototype[hook] = function (...args) {
      plain[hook].apply(this, args);
      if (this.isConnected && this.ownerDocument[PropertySymbol.defaultView]) onReady(this);
    };
  }
}

const addressIn = (element, attribute) => require('java:url').resolve(element.getAttribute(attribute));

function announce(element, type) {
  require('../dispatch.cjs').dispatch(element, new (require('../event.cjs').Event)(type));
}

module.exports = { whenConnected, addressIn, announce };
