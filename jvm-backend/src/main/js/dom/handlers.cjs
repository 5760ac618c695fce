// Handlers in attributes, such as onclick, in place of happy-dom's own reading of them.
const realm = require('java:realm');
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');

/** As in browsers, the code is parsed at its first event. It sees the members of the scopes as variables. */
function compile(code, findScopes = () => []) {
  let handler;
  return function (event) {
    if (handler === undefined) {
      handler = null;
      const scopes = findScopes();
      const within = scopes.map((_, index) => `with (this[${index}])`).join(' ');
      handler = realm.evaluate(`(function () { ${within} return function (event) {${code}\n}; })`).call(scopes);
    }
    return handler?.call(this, event);
  };
}

/** To `in`, happy-dom's form does not have the name of a field that also has an id. */
const fieldsOf = (form) => new Proxy({}, { has: (_, name) => !!form[name], get: (_, name) => form[name] });

/** The outermost comes first. */
function scopesOf(element) {
  const form = element.localName === 'form' ? element : element.form;
  return [element.ownerDocument, ...(form ? [fieldsOf(form), form] : []), element];
}

function getEventListener(element, name) {
  const known = element[PropertySymbol.propertyEventListeners];
  if (known.has(name)) return known.get(name);
  if (!element.hasAttribute(name) || !element.ownerDocument[PropertySymbol.defaultView]) return null;
  known.set(
    name,
    compile(element.getAttribute(name), () => scopesOf(element[PropertySymbol.proxy] ?? element)),
  );
  return known.get(name);
}

/** Gives elements those of these handlers that happy-dom leaves out. */
function complete({ prototype }, types) {
  for (const name of types.map((type) => `on${type}`).filter((each) => !(each in prototype))) {
    Object.defineProperty(prototype, name, {
      get() {
        return getEventListener(this, name);
      },
      set(handler) {
        this[PropertySymbol.propertyEventListeners].set(name, handler);
      },
      configurable: true,
    });
  }
}

module.exports = { default: { getEventListener }, compile, complete };
