// The life of a transaction: its requests run one a task, and it commits when none is left.
// Java decides when it may start, holds the data, and undoes it on an abort.
const host = require('java:idb');
const realm = require('java:realm');
const { DOMException, failure, raise } = require('../dom-exception.cjs');
const { Event } = require('../event.cjs');
const { fire } = require('../dispatch.cjs');
const { stateOf } = require('../idl.cjs');
const { settle } = require('./request.cjs');

class RequestQueue {
  /** One of active, inactive, committing and finished. */
  state = 'active';
  error = null;
  /** Java's transaction. */
  handle;
  /** Steps that put this connection's idea of the schema back. */
  undo = [];
  /** In an upgrade, these are called before and after its last event. */
  onFinishing;
  onFinished;
  target;
  pending = [];
  started = false;
  scheduled = false;

  constructor(target) {
    this.target = target;
  }

  start() {
    this.started = true;
    this.schedule();
  }

  checkActive() {
    if (this.state !== 'active') raise('TransactionInactiveError', 'The transaction is not active.');
  }

  /** `request` is null for a change of schema, whose failure aborts the transaction. */
  add(request, operation) {
    if (request) stateOf(request).readyState = 'pending';
    this.pending.push({ request, operation });
    return request;
  }

  deactivate() {
    if (this.state === 'active') this.state = this.pending.length > 0 ? 'inactive' : 'committing';
    this.schedule();
  }

  /** Fires an event during which the transaction takes requests. */
  fireActive(target, event, error = null) {
    const wasCommitting = this.state === 'committing';
    if (this.state === 'inactive') this.state = 'active';
    fire(target, event, (threw) => {
      if (threw && this.state === 'active') this.abort(failure('AbortError', 'An event listener threw.'));
      else if (error && (wasCommitting || !event.defaultPrevented)) this.abort(error);
      else this.deactivate();
    });
  }

  schedule() {
    if (!this.started || this.scheduled || this.state === 'finished') return;
    this.scheduled = true;
    realm.task(() => {
      this.scheduled = false;
      if (this.state !== 'finished') this.step();
    });
  }

  step() {
    const { request, operation } = this.pending.shift() ?? { operation: null };
    let result;
    try {
      result = operation ? operation() : host.commit(this.handle);
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      if (request) this.fireActive(request, settle(request, undefined, error), error);
      else this.abort(error);
      return;
    }
    if (request) this.fireActive(request, settle(request, result));
    else if (operation) this.schedule();
    else this.finish(new Event('complete'));
  }

  abort(error) {
    if (this.state === 'finished') return;
    this.state = 'finished';
    this.error = error;
    host.abort(this.handle);
    for (const step of this.undo.reverse()) step();
    for (const { request } of this.pending.splice(0)) {
      const aborted = failure('AbortError', 'The transaction was aborted.');
      if (request) realm.task(() => fire(request, settle(request, undefined, aborted)));
    }
    realm.task(() => this.finish(new Event('abort', { bubbles: true })));
  }

  finish(event) {
    this.state = 'finished';
    this.onFinishing?.();
    fire(this.target, event, () => {
      this.onFinished?.();
      host.finish(this.handle);
    });
  }
}

module.exports = { RequestQueue };
