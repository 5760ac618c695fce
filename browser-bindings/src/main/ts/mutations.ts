import { bytesOf, tagOf } from './bytes.js';
import { BatonError, misuse } from './errors.js';

const KEPT = ['Object', 'Array', 'null', 'string', 'number', 'boolean'];

/** What JSON would turn into something else without a word. `given` is the value before its `toJSON`. */
function lossIn(given: unknown, value: unknown, mayBeLeftOut: boolean): string | undefined {
  if (bytesOf(given)) return 'bytes';
  if (tagOf(given) === 'Date' && value === null) return 'an invalid Date';
  if (value === undefined) return mayBeLeftOut ? undefined : 'undefined';
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  const kind = value === null ? 'null' : typeof value === 'object' ? tagOf(value) : typeof value;
  return KEPT.includes(kind) ? undefined : `of type ${kind}`;
}

export function toJson(mutation: unknown): string {
  let isWhole = true;
  function check(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const loss = lossIn(this[key], value, !isWhole && !Array.isArray(this));
    if (loss) throw misuse(`A mutation must be JSON, but ${isWhole ? 'it' : `its "${key}"`} is ${loss}.`);
    isWhole = false;
    return value;
  }
  try {
    return JSON.stringify(mutation, check);
  } catch (error) {
    throw error instanceof BatonError
      ? error
      : misuse(`A mutation must be JSON, with no cycle and no deep nesting. ${error}`);
  }
}
