export { run } from './sqlite-worker.js';
