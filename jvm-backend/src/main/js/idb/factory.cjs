const host = require('java:idb');
const { failure } = require('../dom-exception.cjs');
const { fire } = require('../dispatch.cjs');
const { IDBVersionChangeEvent } = require('../event-types.cjs');
const { INTERNAL, inTask, interfaces, internalOnly, required, stateOf, unsigned } = require('../idl.cjs');
const { IDBDatabase, beginUpgrade, closeByForce, isClosed } = require('./database.cjs');
const { keyOf } = require('./keys.cjs');
const { IDBOpenDBRequest, settle } = require('./request.cjs');
const { queueOf } = require('./transaction.cjs');

const change = (type, oldVersion, newVersion) => new IDBVersionChangeEvent(type, { oldVersion, newVersion });

/** What Java calls, each in a task of its own, as an open or a delete goes on. */
function listenerFor(request, name) {
  let db;
  return {
    blocked: (from, to) => fire(request, change('blocked', from, to)),
    failed: (error, message) => fire(request, settle(request, undefined, failure(error, message))),
    upgrade(connection, handle, from, to) {
      db = new IDBDatabase(INTERNAL, connection, name, to);
      const transaction = beginUpgrade(db, handle, from);
      const queue = queueOf(transaction);
      queue.onFinished = () => Object.assign(stateOf(request), { transaction: null });
      Object.assign(stateOf(request), { transaction, result: db, readyState: 'done' });
      queue.start();
      queue.fireActive(request, change('upgradeneeded', from, to));
    },
    opened(connection, version) {
      db ??= new IDBDatabase(INTERNAL, connection, name, version);
      fire(request, settle(request, db));
    },
    deleted(from) {
      settle(request, undefined);
      fire(request, change('success', from, null));
    },
    versionChange(from, to) {
      if (!isClosed(db)) fire(db, change('versionchange', from, to));
    },
    closedByForce: () => closeByForce(db),
  };
}

class IDBFactory {
  constructor(token) {
    internalOnly(token);
  }

  open(...args) {
    required(args, 1, 'open');
    const [name, version] = [`${args[0]}`, args[1] === undefined ? null : unsigned(args[1])];
    if (version === 0) throw new TypeError('A version is at least 1.');
    const request = new IDBOpenDBRequest(INTERNAL);
    host.open(name, version ?? 0, listenerFor(request, name));
    return request;
  }

  deleteDatabase(...args) {
    required(args, 1, 'deleteDatabase');
    const request = new IDBOpenDBRequest(INTERNAL);
    host.deleteDatabase(`${args[0]}`, listenerFor(request));
    return request;
  }

  databases() {
    const found = Array.from(host.databases(), ([name, version]) => ({ name, version }));
    return inTask(() => found);
  }

  cmp(...args) {
    required(args, 2, 'cmp');
    const [first, second] = [keyOf(args[0]), keyOf(args[1])];
    return first < second ? -1 : +(first > second);
  }
}

module.exports = { ...interfaces({ IDBFactory }), indexedDB: new IDBFactory(INTERNAL) };
