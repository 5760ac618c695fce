// To happy-dom, a pseudo-class that it does not know matches nothing. Browsers refuse one that is not CSS, which is how
// jQuery learns to match its own, such as :contains.
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const QuerySelector = require('happy-dom/lib/query-selector/QuerySelector.js').default;
const SelectorItem = require('happy-dom/lib/query-selector/SelectorItem.js').default;
const SelectorParser = require('happy-dom/lib/query-selector/SelectorParser.js').default;
const { raise } = require('../dom-exception.cjs');

const UNWRITTEN = /^(button|checkbox|color|file|hidden|image|radio|range|reset|submit)$/;

const isField = (element) => ['input', 'select', 'textarea'].includes(element.localName);
const isLink = (element) => ['a', 'area'].includes(element.localName) && element.hasAttribute('href');
const isWritable = (element) =>
  ['input', 'textarea'].includes(element.localName)
    ? !UNWRITTEN.test(element.type) && !element.readOnly && !isDisabled(element)
    : !!element.isContentEditable;
const canBeDisabled = (element) =>
  isField(element) || ['button', 'fieldset', 'optgroup', 'option'].includes(element.localName);

/** By its own attribute, or by that of a fieldset around it, unless it is in that one's legend. */
function isDisabled(element) {
  if (!canBeDisabled(element)) return false;
  for (let each = element; each.parentElement; each = each.parentElement) {
    const around = each.parentElement;
    if (around.localName === 'fieldset' && around.hasAttribute('disabled') && each.localName !== 'legend') return true;
  }
  return element.hasAttribute('disabled');
}

/** Null for an element that is neither valid nor invalid. */
function isValid(element) {
  if (element.localName === 'form' || element.localName === 'fieldset') {
    return [...element.querySelectorAll('input, select, textarea')].every((field) => isValid(field) !== false);
  }
  if (element.localName === 'button') return element.type === 'submit' && !isDisabled(element) ? true : null;
  return isField(element) && !isDisabled(element) && !element.readOnly ? element.validity.valid : null;
}

const MATCHED_HERE = {
  __proto__: null,
  'any-link': isLink,
  checked: (element) => (element.localName === 'option' ? element.selected : isField(element) && element.checked),
  defined: (element) =>
    !element.localName.includes('-') || !!require('./window.cjs').window.customElements.get(element.localName),
  disabled: isDisabled,
  enabled: (element) => canBeDisabled(element) && !isDisabled(element),
  'focus-within': (element) => {
    const { activeElement, body } = element.ownerDocument;
    return activeElement !== body && element.contains(activeElement);
  },
  indeterminate: (element) => isField(element) && element.indeterminate,
  invalid: (element) => isValid(element) === false,
  link: isLink,
  open: (element) => ['details', 'dialog'].includes(element.localName) && element.hasAttribute('open'),
  optional: (element) => (isField(element) || element.localName === 'button') && !element.required,
  'placeholder-shown': (element) => isField(element) && element.hasAttribute('placeholder') && !element.value,
  'read-only': (element) => !isWritable(element),
  'read-write': isWritable,
  required: (element) => isField(element) && element.required,
  valid: (element) => isValid(element) === true,
};

/** The rest of CSS's. Those that happy-dom does not know match nothing. */
const OTHERS = `active active-view-transition active-view-transition-type after autofill before default dir empty
  first-child first-letter first-line first-of-type focus focus-visible fullscreen future has host host-context hover
  in-range is lang last-child last-of-type modal not nth-child nth-last-child nth-last-of-type nth-of-type only-child
  only-of-type out-of-range past picture-in-picture popover-open root scope state target user-invalid user-valid visited
  where`.split(/\s+/);

/** Of a selector inside these, happy-dom matches only what comes before the first combinator. */
const NESTED = /:(has|is|not|where)\(.*[^\s,(>+~][\s>+~]+[^\s,)]/i;

const { getPseudo } = SelectorParser.prototype;
SelectorParser.prototype.getPseudo = function (name, args) {
  const pseudo = getPseudo.call(this, name, args);
  pseudo.isNested = !pseudo.nthFunction && NESTED.test(`:${name}(${args})`);
  const isCss = pseudo.name in MATCHED_HERE || OTHERS.includes(pseudo.name) || pseudo.name.startsWith('-webkit-');
  return isCss || this.ignoreErrors ? pseudo : raise('SyntaxError', `':${name}' is not a valid selector.`);
};

function splitAtCommas(list) {
  const parts = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/\\.|"[^"]*"|'[^']*'|./gs)) {
    if (token === '(') depth++;
    if (token === ')') depth--;
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

function matchesNested(element, { name, arguments: list }, options) {
  if (name !== 'has') return !!QuerySelector.matches(element, list, options) === (name !== 'not');
  return splitAtCommas(list).some((relative) => {
    const around = /^\s*[+~]/.test(relative) ? element.parentNode : element;
    return [...(around?.querySelectorAll('*') ?? [])].some((each) =>
      QuerySelector.matches(each, `:scope ${relative.trim()}`, { ...options, scope: element }),
    );
  });
}

const { matchPseudoItem } = SelectorItem.prototype;
SelectorItem.prototype.matchPseudoItem = function (scope, element, siblings, pseudo, ignoreErrors) {
  const matches = pseudo.isNested
    ? () => matchesNested(element, pseudo, { scope, ignoreErrors })
    : MATCHED_HERE[pseudo.name];
  if (!matches) return matchPseudoItem.call(this, scope, element, siblings, pseudo, ignoreErrors);
  return matches(element) ? { priorityWeight: 10 } : null;
};

// happy-dom remembers a query's answer until the elements that it saw change. These depend on more than that.
const OF_STATE = new RegExp(`:(scope|${Object.keys(MATCHED_HERE).join('|')})`, 'i');
for (const name of ['matches', 'querySelector', 'querySelectorAll']) {
  const query = QuerySelector[name];
  QuerySelector[name] = (node, selector, options) => {
    if (OF_STATE.test(selector) || NESTED.test(selector)) node[PropertySymbol.cache][name].delete(selector);
    return query.call(QuerySelector, node, selector, options);
  };
}
