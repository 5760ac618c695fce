// The Java side trusts its arguments, so the facade checks each one here first.
import { misuse } from './errors.js';
import type { Wait } from './types.js';

const LONGEST_NAME = 1000;

/** An error that says what was expected and what came. */
export function mustBe(what: string, expected: string, value: unknown): Error {
  const plain = value == null || typeof value === 'number' || typeof value === 'boolean';
  const got =
    typeof value === 'string' ? JSON.stringify(value.slice(0, 40)) : plain ? value : `of type ${typeof value}`;
  return misuse(`${what} must be ${expected}, but it is ${got}.`);
}

export function checkName(name: unknown, what = 'The name'): asserts name is string {
  if (typeof name !== 'string' || name === '' || name.length > LONGEST_NAME) {
    throw mustBe(
      what,
      name === '' ? 'a string that is not empty' : `a string of 1 to ${LONGEST_NAME} characters`,
      name,
    );
  }
}

export function checkFunction(value: unknown, what: string): void {
  if (typeof value !== 'function') throw mustBe(what, 'a function', value);
}

/** Milliseconds, zero or more. Infinity is allowed. */
export function checkDuration(value: unknown, what: string): void {
  if (typeof value !== 'number' || !(value >= 0)) throw mustBe(what, 'a number of milliseconds, zero or more', value);
}

export function checkInteger(value: unknown, what: string, least: number, most = 2 ** 31 - 1): void {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least || value > most) {
    throw mustBe(what, `a whole number from ${least} to ${most}`, value);
  }
}

export function checkObject(value: unknown, what: string): void {
  if (typeof value !== 'object' || value === null) throw mustBe(what, 'an object', value);
}

/** A misspelt option would otherwise be ignored without a word. */
export function checkKeys(options: object, known: string[]): void {
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray !== undefined) throw misuse(`There is no option "${stray}". The options are: ${known.join(', ')}.`);
}

export function checkWait(options: Wait | undefined): void {
  if (options === undefined) return;
  checkObject(options, 'The options');
  if (options.timeout !== undefined) checkDuration(options.timeout, '"timeout"');
  if (options.signal != null && typeof options.signal.aborted !== 'boolean') {
    throw mustBe('"signal"', 'an AbortSignal', options.signal);
  }
}

export function checkDatabase(db: { exec?: unknown } | undefined): void {
  if (typeof db?.exec !== 'function') throw mustBe('The database', 'a result of openDatabase', db);
}
