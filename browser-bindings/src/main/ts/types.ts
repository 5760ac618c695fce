// Handles are AsyncDisposable, a type that most projects do not load.
/// <reference lib="esnext.disposable" preserve="true" />

/** Bounds the wait and any SQL, never a user's callback. */
export interface Wait {
  /** Milliseconds. The default is 30 s, and Infinity waits for ever. */
  timeout?: number;
  signal?: AbortSignal;
}

export type Unsubscribe = () => void;
