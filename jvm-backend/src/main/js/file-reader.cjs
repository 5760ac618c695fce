const realm = require('java:realm');
const blobs = require('java:blob');
const { Blob, contentOf } = require('./blob.cjs');
const { dispatch, fire } = require('./dispatch.cjs');
const { failure, raise } = require('./dom-exception.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { ProgressEvent } = require('./event-types.cjs');
const { STATE, attributes, fromHost, interfaces } = require('./idl.cjs');

const [EMPTY, LOADING, DONE] = [0, 1, 2];

const binary = (buffer) => Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join('');

function read(reader, blob, convert) {
  if (!(blob instanceof Blob)) throw new TypeError('A FileReader reads a Blob.');
  if (reader.readyState === LOADING) raise('InvalidStateError', 'The reader is busy.');
  const state = { readyState: LOADING, result: null, error: null };
  reader[STATE] = state;
  const event = (type) => new ProgressEvent(type, { lengthComputable: true, loaded: blob.size, total: blob.size });
  const whileReading = (step) => realm.task(() => reader[STATE] === state && step());
  whileReading(() => fire(reader, event('loadstart')));
  whileReading(() => {
    state.readyState = DONE;
    try {
      state.result = convert(fromHost(blobs.read(contentOf(blob))));
    } catch (error) {
      state.error = error;
    }
    fire(
      reader,
      event(state.error ? 'error' : 'load'),
      () => reader[STATE] === state && fire(reader, event('loadend')),
    );
  });
}

class FileReader extends EventTarget {
  [STATE] = { readyState: EMPTY, result: null, error: null };

  readAsArrayBuffer(blob) {
    read(this, blob, (buffer) => buffer);
  }

  readAsBinaryString(blob) {
    read(this, blob, binary);
  }

  readAsText(blob, encoding = 'utf-8') {
    read(this, blob, (buffer) => new TextDecoder(encoding).decode(buffer));
  }

  readAsDataURL(blob) {
    const base64 = (buffer) => require('./base64.cjs').btoa(binary(buffer));
    read(this, blob, (buffer) => `data:${blob.type || 'application/octet-stream'};base64,${base64(buffer)}`);
  }

  abort() {
    if (this.readyState !== LOADING) return;
    this[STATE] = { readyState: DONE, result: null, error: failure('AbortError', 'The read was aborted.') };
    for (const type of ['abort', 'loadend']) dispatch(this, new ProgressEvent(type));
  }
}
attributes(FileReader.prototype, ['readyState', 'result', 'error']);
eventHandlers(FileReader.prototype, ['abort', 'error', 'load', 'loadend', 'loadstart', 'progress']);
for (const holder of [FileReader, FileReader.prototype]) Object.assign(holder, { EMPTY, LOADING, DONE });

module.exports = interfaces({ FileReader });
