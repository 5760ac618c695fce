export { connect, type Remote, type Service, type ServiceOptions } from './connect.js';
export type { Connection, Status } from './connection.js';
export { type Election, elect, type Term } from './elect.js';
export { BatonError, type ErrorCode } from './errors.js';
export { type Capabilities, type Claim, capabilities, type Inspection, inspect } from './inspect.js';
export {
  type Attempt,
  type Lock,
  type LockOptions,
  once,
  type PriorityLock,
  priorityLock,
  tryLock,
  withLock,
} from './locks.js';
export type { Unsubscribe, Wait } from './types.js';
export { wipe } from './wipe.js';
