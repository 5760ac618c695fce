// XMLHttpRequest, on fetch. A body crosses whole, so there is one progress event.
const realm = require('java:realm');
const { AbortController } = require('./abort.cjs');
const { Blob } = require('./blob.cjs');
const { dispatch } = require('./dispatch.cjs');
const { notEmulated, raise } = require('./dom-exception.cjs');
const { Event } = require('./event.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { ProgressEvent } = require('./event-types.cjs');
const { fetch } = require('./fetch.cjs');
const { Headers } = require('./headers.cjs');
const { STATE, attributes, interfaces } = require('./idl.cjs');

const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];
const EVENTS = ['abort', 'error', 'load', 'loadend', 'loadstart', 'progress', 'timeout'];
const NO_ANSWER = { status: 0, responseURL: '', answer: new Headers(), bytes: null };

class XMLHttpRequestUpload extends EventTarget {}
eventHandlers(XMLHttpRequestUpload.prototype, EVENTS);

function enter(request, readyState) {
  request[STATE].readyState = readyState;
  dispatch(request, new Event('readystatechange'));
}

function announce(target, types, size = 0) {
  for (const type of types) {
    dispatch(target, new ProgressEvent(type, { lengthComputable: size > 0, loaded: size, total: size }));
  }
}

/** Ends the request that is under way with no answer. `how` is the event that says why. */
function fail(request, how) {
  const state = request[STATE];
  if (!state.sent || state.readyState === DONE) return;
  state.stop.abort();
  Object.assign(state, NO_ANSWER);
  enter(request, DONE);
  announce(request, [how, 'loadend']);
}

async function exchange(request, body) {
  const state = request[STATE];
  const { signal } = state.stop;
  let response;
  let bytes;
  try {
    response = await fetch(state.url, { method: state.method, headers: state.headers, body, signal });
    bytes = await response.arrayBuffer();
  } catch {
    if (!signal.aborted) fail(request, 'error');
    return;
  }
  const steps = [
    () =>
      body !== null && announce(request.upload, ['loadstart', 'progress', 'load', 'loadend'], new Blob([body]).size),
    () => Object.assign(state, { status: response.status, responseURL: response.url, answer: response.headers, bytes }),
    () => enter(request, HEADERS_RECEIVED),
    () => enter(request, LOADING),
    () => announce(request, ['progress'], bytes.byteLength),
    () => enter(request, DONE),
    () => announce(request, ['load', 'loadend'], bytes.byteLength),
  ];
  // A listener may abort the request, or open another.
  for (const step of steps) if (!signal.aborted) step();
}

class XMLHttpRequest extends EventTarget {
  [STATE] = { readyState: UNSENT, ...NO_ANSWER };
  responseType = '';
  statusText = '';
  timeout = 0;
  upload = new XMLHttpRequestUpload();
  withCredentials = false;

  open(method, url, isAsync = true) {
    if (!isAsync) throw notEmulated('A synchronous XMLHttpRequest');
    this[STATE].stop?.abort();
    this[STATE] = { ...NO_ANSWER, method: `${method}`, url, headers: new Headers(), stop: new AbortController() };
    enter(this, OPENED);
  }

  setRequestHeader(name, value) {
    this.#unsent().headers.append(name, value);
  }

  overrideMimeType() {}

  send(body = null) {
    const state = Object.assign(this.#unsent(), { sent: true });
    announce(this, ['loadstart']);
    if (this.timeout > 0) realm.setTimer(() => this[STATE] === state && fail(this, 'timeout'), this.timeout, false);
    exchange(this, /^(GET|HEAD)$/i.test(state.method) ? null : body);
  }

  abort() {
    fail(this, 'abort');
    if (this.readyState === DONE) this[STATE] = { readyState: UNSENT, ...NO_ANSWER };
  }

  getResponseHeader(name) {
    return this[STATE].answer.get(name);
  }

  getAllResponseHeaders() {
    return Array.from(this[STATE].answer, ([name, value]) => `${name}: ${value}\r\n`).join('');
  }

  get responseText() {
    return this[STATE].bytes ? new TextDecoder().decode(this[STATE].bytes) : '';
  }

  get response() {
    const { bytes } = this[STATE];
    if (this.responseType === '' || this.responseType === 'text') return this.responseText;
    if (this.readyState !== DONE || !bytes) return null;
    if (this.responseType === 'arraybuffer') return bytes;
    if (this.responseType === 'blob') return new Blob([bytes], { type: this.getResponseHeader('content-type') ?? '' });
    if (this.responseType !== 'json') throw notEmulated(`The responseType '${this.responseType}'`);
    try {
      return JSON.parse(this.responseText);
    } catch {
      return null;
    }
  }

  #unsent() {
    if (this.readyState !== OPENED || this[STATE].sent) raise('InvalidStateError', 'The request is not open.');
    return this[STATE];
  }
}
attributes(XMLHttpRequest.prototype, ['readyState', 'status', 'responseURL']);
eventHandlers(XMLHttpRequest.prototype, [...EVENTS, 'readystatechange']);
for (const holder of [XMLHttpRequest, XMLHttpRequest.prototype]) {
  Object.assign(holder, { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE });
}

module.exports = interfaces({ XMLHttpRequest, XMLHttpRequestUpload });
