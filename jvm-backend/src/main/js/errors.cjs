// Errors that no script caught.
const host = require('java:realm');
const { dispatch, fire } = require('./dispatch.cjs');
const types = require('./event-types.cjs');

let reporting = false;

/** Name, message and stack, of whatever was thrown. */
function describe(error) {
  if (!(error instanceof Error)) return require('./console.cjs').show(error);
  const frames = `${error.stack}`.split('\n').filter((line) => /^\s+at /.test(line));
  const cause = error.cause instanceof Error && error.cause !== error ? [`Caused by ${error.cause}`] : [];
  return [`${error.name}: ${error.message}`, ...frames, ...cause].join('\n');
}

/** Offers an error event to this context, and if nobody handles it, to the host. */
function reportEvent(init, description) {
  const event = new types.ErrorEvent('error', { ...init, cancelable: true });
  if (!reporting) {
    reporting = true;
    dispatch(globalThis, event);
    reporting = false;
  }
  if (!event.defaultPrevented) host.uncaught(init.message, description);
}

function reportError(error) {
  const description = describe(error);
  const [, filename, line, column] = /at (?:.*\()?(\S+):(\d+):(\d+)/.exec(description) ?? [];
  const message = `Uncaught ${error instanceof Error ? `${error.name}: ${error.message}` : description}`;
  reportEvent({ message, filename, lineno: +(line ?? 0), colno: +(column ?? 0), error }, description);
}

function reportRejection(reason, promise) {
  const event = new types.PromiseRejectionEvent('unhandledrejection', { promise, reason, cancelable: true });
  fire(globalThis, event, () => {
    if (!event.defaultPrevented) host.log('error', `Uncaught (in promise) ${describe(reason)}`);
  });
}

module.exports = { describe, reportError, reportEvent, reportRejection };
