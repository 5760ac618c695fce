import { run } from './java/sqlite-worker.js';
import { runWorker } from './run-worker.js';

export { type Aggregate, defineAggregate, defineCollation, defineFunction } from './functions.js';

runWorker(run);
