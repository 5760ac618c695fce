import { tagOf } from './bytes.js';
import { misuse } from './errors.js';

/** As `JSON.stringify`, but it refuses what that would turn into something else without a word. */
export function toJson(mutation: unknown): string {
  function check(key: string, value: unknown): unknown {
    const kind = typeof value === 'object' && value !== null ? tagOf(value) : typeof value;
    const isLost =
      (kind === 'number' && !Number.isFinite(value)) ||
      (kind === 'undefined' && key === '') ||
      !['Object', 'Array', 'object', 'string', 'number', 'boolean', 'undefined'].includes(kind);
    if (!isLost) return value;
    const what = kind === 'number' || kind === 'undefined' ? value : `of type ${kind}`;
    throw misuse(`A mutation must be JSON, but ${key === '' ? 'it' : `its "${key}"`} is ${what}.`);
  }
  try {
    return JSON.stringify(mutation, check);
  } catch (error) {
    throw error instanceof TypeError ? misuse(`A mutation must be JSON. ${error.message}`) : error;
  }
}
