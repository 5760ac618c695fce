const host = require('java:realm');
const { failure } = require('./dom-exception.cjs');
const { Event } = require('./event.cjs');
const { dispatch } = require('./dispatch.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { INTERNAL, attributes, interfaces, internalOnly, sequence, unsigned } = require('./idl.cjs');

let stateOf;

class AbortSignal extends EventTarget {
  // A signal made by any() has `sources`, and is among the `dependents` of each.
  #state = { aborted: false, reason: undefined, steps: new Set(), dependents: new Set(), sources: null };

  static {
    stateOf = (signal) => signal.#state;
  }

  constructor(token) {
    internalOnly(token);
    super();
  }

  static abort(reason) {
    const signal = new AbortSignal(INTERNAL);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    const signal = new AbortSignal(INTERNAL);
    host.setTimer(() => abort(signal, failure('TimeoutError', 'signal timed out')), unsigned(delay), false);
    return signal;
  }

  static any(signals) {
    const all = sequence(signals).map(checkSignal);
    const aborted = all.find((each) => each.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal(INTERNAL);
    signal.#state.sources = all.flatMap((each) => each.#state.sources ?? [each]);
    for (const source of signal.#state.sources) source.#state.dependents.add(signal);
    return signal;
  }

  throwIfAborted() {
    if (this.#state.aborted) throw this.#state.reason;
  }
}
attributes(AbortSignal.prototype, stateOf, ['aborted', 'reason']);
eventHandlers(AbortSignal.prototype, ['abort']);

function abort(signal, reason = failure('AbortError', 'signal is aborted without reason')) {
  if (signal.aborted) return;
  const all = [signal, ...stateOf(signal).dependents].filter((each) => !each.aborted);
  for (const each of all) Object.assign(stateOf(each), { aborted: true, reason });
  for (const each of all) {
    for (const step of stateOf(each).steps) step(reason);
    stateOf(each).steps.clear();
    dispatch(each, new Event('abort'));
  }
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  abort(reason) {
    abort(this.#signal, reason);
  }
}

function checkSignal(signal) {
  if (!(signal instanceof AbortSignal)) throw new TypeError('The signal is not an AbortSignal.');
  return signal;
}

/** Runs `step` ahead of the signal's listeners. The result undoes that. */
function whenAborted(signal, step) {
  stateOf(signal).steps.add(step);
  return () => stateOf(signal).steps.delete(step);
}

module.exports = { ...interfaces({ AbortSignal, AbortController }), checkSignal, whenAborted };
