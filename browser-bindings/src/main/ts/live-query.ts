import type { Unsubscribe } from './types.js';

type OnError = (error: Error) => void;
type Start = (
  sql: string,
  params: object,
  arrays: boolean,
  onRows: (rows: never[]) => void,
  fail: OnError,
) => Unsubscribe;

/** A query with its own way of decoding rows, as `live` makes it. */
export interface LiveQuery<Result> {
  readonly sql: string;
  readonly params: readonly unknown[];
  /** Tells apart queries whose SQL is the same and whose results have other keys. */
  readonly shape: string;
  /** It is for `watch`. */
  follow(start: Start, listener: (result: Result) => void, onError: OnError): Unsubscribe;
}

/** Each watch makes its own decoder, which may remember the rows that it has seen. */
export function liveQuery<Raw, Result>(
  { sql, params, shape }: Omit<LiveQuery<Result>, 'follow'>,
  arrays: boolean,
  newDecoder: () => (rows: Raw[]) => Result | Promise<Result>,
): LiveQuery<Result> {
  return {
    sql,
    params,
    shape,
    follow(start, listener, onError) {
      const decode = newDecoder();
      let stopped = false;
      let earlier = Promise.resolve();
      /** Decoding may be asynchronous, and nothing must overtake it. */
      const inTurn = (outcome: () => Result | Promise<Result>) => {
        earlier = earlier
          .then(outcome)
          .then(
            (result) => void (stopped || listener(result)),
            (error) => void (stopped || onError(error)),
          )
          .catch((error) => reportError(error));
      };
      const stop = start(
        sql,
        params,
        arrays,
        (rows) => inTurn(() => decode(rows)),
        (error) => inTurn(() => Promise.reject(error)),
      );
      return () => {
        stopped = true;
        stop();
      };
    },
  };
}
