// The database's worker for the `storage` option. It can keep a database in OPFS or in IndexedDB.
import { run } from './java/sqlite-indexeddb-worker.js';
import { runWorker } from './run-worker.js';

export { type Aggregate, defineAggregate, defineCollation, defineFunction } from './functions.js';

runWorker(run);
