/** Bounds the wait and any SQL, never a user's callback. */
export interface Wait {
  /** Milliseconds. The default is 30 s, and Infinity waits for ever. */
  timeout?: number;
  signal?: AbortSignal;
}

export type Unsubscribe = () => void;
