import { bytesOf, tagOf } from './bytes.js';
import { mustBe } from './checks.js';

/** Integers come back as numbers, or as bigints beyond 2^53. Booleans bind as 0 and 1, and any buffer or view as a blob. */
export type Value = null | number | bigint | string | Uint8Array;
/** An array binds by position. An object binds by name (`:id` from `id` or `':id'`), and may have other keys. */
export type Params = readonly (Value | boolean | ArrayBufferLike | ArrayBufferView)[] | object;

function typeOf(value: unknown): string {
  if (value === undefined) return 'undefined';
  if (typeof value === 'bigint') return 'a bigint beyond 64 bits';
  const name = typeof value === 'object' ? tagOf(value) : typeof value;
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

/** Only the owner knows which of an object's keys the SQL uses, so what cannot be bound is sent as its type's name. */
function copyValue(value: unknown): unknown {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' || value === null) {
    return value;
  }
  if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) return value;
  return bytesOf(value)?.slice() ?? { refused: typeOf(value) };
}

/** The parameters as they are now. */
export function copyParams(params: Params | undefined): unknown {
  if (params == null) return null;
  if (Array.isArray(params)) {
    const copy = [];
    for (const value of params) copy.push(copyValue(value));
    return copy;
  }
  if (typeOf(params) !== 'an Object') throw mustBe('The parameters', 'an array or a plain object', params);
  return Object.fromEntries(Object.entries(params).map(([key, value]) => [key, copyValue(value)]));
}
