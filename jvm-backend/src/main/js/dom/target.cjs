// What happy-dom's nodes extend: our own EventTarget, so that a page has one kind of event, which bubbles to its window.
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const { HANDLER, PATH } = require('../dispatch.cjs');
const { EventTarget, callHandler } = require('../event-target.cjs');
const { stateOf } = require('../idl.cjs');
require('./event.cjs');

const [AT_REST, BUBBLING] = [0, 3];
const ACTIVATED = 'a[href], button, label, summary, input, select, textarea';

/** A form or a select is a proxy to scripts, and its target to its own methods. */
const outer = (node) => node[PropertySymbol.proxy] ?? node;

let adopted = null;
let replayed = null;

/**
 * An element of happy-dom's acts on a click in its own `dispatchEvent`, which it expects to be called as the click bubbles.
 * So that is called here for the nearest element that would act, with nothing to dispatch.
 */
function activateAbove(target, event) {
  const nearest = target.closest?.(ACTIVATED);
  if (!nearest) return;
  const actsWhileBubbling = nearest.localName === 'label' || nearest.localName === 'summary';
  if (nearest === target && !actsWhileBubbling) return;
  const [before, state] = [replayed, stateOf(event)];
  [replayed, state.eventPhase] = [event, actsWhileBubbling ? BUBBLING : AT_REST];
  (nearest.localName === 'summary' ? nearest.parentNode : nearest).dispatchEvent(event);
  [replayed, state.eventPhase] = [before, AT_REST];
}

class NodeTarget extends EventTarget {
  constructor() {
    super();
    const existing = adopted ?? new.target[PropertySymbol.customElementUpgradeTarget];
    adopted = null;
    // biome-ignore lint/correctness/noConstructorReturn: The subclasses then construct that object.
    if (existing) return existing;
  }

  addEventListener(...args) {
    super.addEventListener.apply(outer(this), args);
  }

  removeEventListener(...args) {
    super.removeEventListener.apply(outer(this), args);
  }

  dispatchEvent(event) {
    if (event === replayed) return true;
    const goesOn = super.dispatchEvent.call(outer(this), event);
    if (goesOn && event.type === 'click' && event.bubbles) activateAbove(outer(this), event);
    return goesOn;
  }

  [PATH](event) {
    const [path, seen] = [[], []];
    let target = outer(this);
    for (let node = this; node; ) {
      path.push(outer(node));
      seen.push(target);
      const host = node[PropertySymbol.host];
      if (host && event.composed) target = host;
      if (node[PropertySymbol.defaultView] && event.type !== 'load') node = globalThis;
      else node = node[PropertySymbol.parentNode] ?? (event.composed ? host : null);
    }
    return [path, seen];
  }

  [HANDLER](type) {
    const name = `on${type}`;
    // The document's lifecycle has handlers of our own, which are ordinary listeners.
    const isOurs = this[PropertySymbol.defaultView] && Object.hasOwn(this, name);
    const handler = !isOurs && name in this && this[name];
    return typeof handler === 'function' ? (event) => callHandler(outer(this), handler, event) : null;
  }

  [PropertySymbol.destroy]() {}
}

/** Runs the constructor of `Type` on an object that exists already. */
function constructOn(object, Type) {
  adopted = Object.setPrototypeOf(object, Type.prototype);
  new Type();
}

module.exports = { default: NodeTarget, constructOn };
