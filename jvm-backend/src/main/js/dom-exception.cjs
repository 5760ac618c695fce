const { SERIALIZE, interfaces } = require('./idl.cjs');

const LEGACY_CODES = {
  IndexSizeError: 1,
  HierarchyRequestError: 3,
  WrongDocumentError: 4,
  InvalidCharacterError: 5,
  NoModificationAllowedError: 7,
  NotFoundError: 8,
  NotSupportedError: 9,
  InUseAttributeError: 10,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidModificationError: 13,
  NamespaceError: 14,
  InvalidAccessError: 15,
  TypeMismatchError: 17,
  SecurityError: 18,
  NetworkError: 19,
  AbortError: 20,
  URLMismatchError: 21,
  QuotaExceededError: 22,
  TimeoutError: 23,
  InvalidNodeTypeError: 24,
  DataCloneError: 25,
};

class DOMException extends Error {
  #name;
  #message;

  constructor(message = '', name = 'Error') {
    super();
    this.#message = `${message}`;
    this.#name = `${name}`;
    const frames = new Error().stack.replace(/^.*/, '');
    this.stack = `${this.#name}: ${this.#message}${frames}`;
  }

  get name() {
    return #name in this ? this.#name : 'Error';
  }

  get message() {
    return #message in this ? this.#message : '';
  }

  get code() {
    return Object.hasOwn(LEGACY_CODES, this.#name) ? LEGACY_CODES[this.#name] : 0;
  }

  [SERIALIZE]() {
    return ['dom-exception.cjs', this.#name, this.#message];
  }
}

/** Neither figure is known here, which the specification allows. */
class QuotaExceededError extends DOMException {
  constructor(message = '') {
    super(message, 'QuotaExceededError');
  }

  get quota() {
    return null;
  }

  get requested() {
    return null;
  }
}

/** The error that a browser throws under this name. */
function failure(name, message) {
  if (name === 'TypeError') return new TypeError(message);
  if (name === 'QuotaExceededError') return new QuotaExceededError(message);
  return new DOMException(message, name);
}

module.exports = {
  ...interfaces({ DOMException, QuotaExceededError }),
  failure,
  revive: (name, message) => new DOMException(message, name),
  notEmulated: (what) => failure('NotSupportedError', `${what} is not emulated by EmulatedBrowser.`),
  raise(name, message) {
    throw failure(name, message);
  },
};
