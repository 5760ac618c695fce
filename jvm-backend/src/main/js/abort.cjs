const host = require('java:realm');
const { failure } = require('./dom-exception.cjs');
const { Event } = require('./event.cjs');
const { dispatch } = require('./dispatch.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { INTERNAL, STATE, attributes, interfaces, internalOnly, sequence, stateOf, unsigned } = require('./idl.cjs');

class AbortSignal extends EventTarget {
  // A signal made by any() has `sources`, and is among the `dependents` of each.
  [STATE] = { aborted: false, reason: undefined, steps: new Set(), dependents: new Set(), sources: null };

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
    signal[STATE].sources = all.flatMap((each) => each[STATE].sources ?? [each]);
    for (const source of signal[STATE].sources) source[STATE].dependents.add(signal);
    return signal;
  }

  throwIfAborted() {
    if (this[STATE].aborted) throw this[STATE].reason;
  }
}
attributes(AbortSignal.prototype, ['aborted', 'reason']);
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
  [STATE] = { signal: new AbortSignal(INTERNAL) };

  get signal() {
    return this[STATE].signal;
  }

  abort(reason) {
    abort(this[STATE].signal, reason);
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
