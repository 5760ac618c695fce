// Carries values between SQLite and the app's functions, by the rules of a statement's parameters and results.
// SQLite's own converters turn an empty blob into null, drop a leading U+FEFF, and make most bigints reals.
import type { Value } from './parameters.js';

/** The part of SQLite's module that this uses. A `value` is a `sqlite3_value*`, and a `context` a `sqlite3_context*`. */
export interface Converters {
  capi: {
    SQLITE_TEXT: number;
    SQLITE_BLOB: number;
    sqlite3_value_to_js(value: number): Value;
    sqlite3_result_js(context: number, result: unknown): void;
  };
  wasm: {
    heap8u(): Uint8Array;
    peekPtr(address: number): number;
    exports: {
      sqlite3_value_type(value: number): number;
      sqlite3_value_text(value: number): number;
      sqlite3_value_blob(value: number): number;
      sqlite3_value_bytes(value: number): number;
      sqlite3_result_int64(context: number, result: bigint): void;
      sqlite3_result_double(context: number, result: number): void;
    };
  };
}

const POINTER_BYTES = 4;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function read({ capi, wasm }: Converters, value: number): Value {
  const c = wasm.exports;
  const type = c.sqlite3_value_type(value);
  const isText = type === capi.SQLITE_TEXT;
  if (!isText && type !== capi.SQLITE_BLOB) return capi.sqlite3_value_to_js(value);
  const size = c.sqlite3_value_bytes(value);
  const start = isText ? c.sqlite3_value_text(value) : c.sqlite3_value_blob(value);
  if (start === 0 && size > 0) throw new RangeError("There is no memory for a function's argument.");
  const bytes = wasm.heap8u().subarray(start, start + size);
  return isText ? decoder.decode(bytes) : bytes.slice();
}

export function readArguments(sqlite: Converters, count: number, array: number): Value[] {
  const values = [];
  for (let i = 0; i < count; i++) values.push(read(sqlite, sqlite.wasm.peekPtr(array + i * POINTER_BYTES)));
  return values;
}

export function giveResult({ capi, wasm }: Converters, context: number, result: unknown): void {
  if (typeof result === 'bigint' && BigInt.asIntN(64, result) === result) {
    wasm.exports.sqlite3_result_int64(context, result);
  } else if (typeof result === 'number' && !Number.isSafeInteger(result)) {
    wasm.exports.sqlite3_result_double(context, result);
  } else {
    capi.sqlite3_result_js(context, result);
  }
}
