export type ErrorCode =
  | 'TIMEOUT'
  | 'LOCK_LOST'
  | 'OWNER_LOST'
  | 'FILE_BUSY'
  | 'QUOTA'
  | 'STORAGE_UNAVAILABLE'
  | 'STORAGE_CLEARED'
  | 'OUTDATED'
  | 'CLOSED'
  | 'SQL'
  | 'MISUSE'
  | 'TOO_LARGE'
  | 'WORKER_FAILED';

/** One class for all entries. The caller's own errors and abort reasons pass through unwrapped. */
export class BatonError extends Error {
  override readonly name = 'BatonError';
  readonly code: ErrorCode;
  /** On a call that could change data: whether it did. */
  declare readonly applied?: 'no' | 'unknown';
  /** With code 'SQL': SQLite's extended name, such as 'SQLITE_CONSTRAINT_UNIQUE'. */
  declare readonly sqliteCode?: string;
  /** The statement that failed. Never its parameters. */
  declare readonly sql?: string;

  constructor(
    code: ErrorCode,
    message: string,
    details: {
      applied?: 'no' | 'unknown' | null;
      sqliteCode?: string | null;
      sql?: string | null;
      cause?: unknown;
    } = {},
  ) {
    super(message, details.cause === undefined ? {} : { cause: details.cause });
    this.code = code;
    if (details.applied) this.applied = details.applied;
    if (details.sqliteCode) this.sqliteCode = details.sqliteCode;
    if (details.sql) this.sql = details.sql;
  }
}

export function misuse(message: string): BatonError {
  return new BatonError('MISUSE', message);
}
