import { bytesOf } from './bytes.js';

/** Compares primitives, bytes, dates, collections and other objects' own properties, down to `depth` objects. */
export function sameValue(a: unknown, b: unknown, depth = 32): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const kind = Object.prototype.toString.call(a);
  if (kind !== Object.prototype.toString.call(b)) return false;
  const bytes = bytesOf(a);
  if (bytes) {
    const others = bytesOf(b) as Uint8Array;
    return bytes.length === others.length && bytes.every((byte, i) => byte === others[i]);
  }
  if (depth === 0) return true;
  if (kind === '[object Date]') return Object.is(Number(a), Number(b));
  if (kind === '[object Map]' || kind === '[object Set]') return sameValue([...(a as [])], [...(b as [])], depth - 1);
  const [left, right] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => sameValue(left[key], right[key], depth - 1));
}
