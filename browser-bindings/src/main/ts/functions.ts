// The app's own SQL functions and collations. The worker adds them to each connection that it opens.
import { checkFunction, checkName, checkObject, mustBe } from './checks.js';
import { inMemory } from './environment.js';
import type { Value } from './parameters.js';

export interface Aggregate<State> {
  start(): State;
  step(state: State, ...args: Value[]): State;
  /** Takes a row out again. With it, the aggregate is also a window function. */
  inverse?(state: State, ...args: Value[]): State;
  result(state: State): Value | boolean;
}

/** `group` tells apart the groups that an aggregate is working on. What it returns is the result. */
type Part = (args: Value[], group: number) => unknown;

export interface Definition {
  name: string;
  deterministic?: boolean | undefined;
  /** A scalar function has one. An aggregate has `step` and `final`, and a window function also `value` and `inverse`. */
  parts: Part[];
}

export interface Collation {
  name: string;
  /** Takes two strings, and gives -1, 0 or 1. */
  compare: Part;
}

export const definitions: Definition[] = inMemory()?.definitions ?? [];
export const collations: Collation[] = inMemory()?.collations ?? [];

/** A `deterministic` function depends on its arguments alone, and may be used in indexes and constraints. */
export function defineFunction(
  name: string,
  call: (...args: Value[]) => Value | boolean,
  options: { deterministic?: boolean } = {},
): void {
  checkName(name, "A function's name");
  checkFunction(call, `The function ${name}`);
  definitions.push({ name, deterministic: options.deterministic, parts: [(args) => call(...args)] });
}

export function defineAggregate<State>(name: string, aggregate: Aggregate<State>): void {
  checkName(name, "An aggregate's name");
  checkObject(aggregate, `The aggregate ${name}`);
  for (const part of ['start', 'step', 'result'] as const) checkFunction(aggregate[part], `"${part}" of ${name}`);
  const states = new Map<number, State>();
  const state = (group: number) => (states.has(group) ? (states.get(group) as State) : aggregate.start());
  const fold =
    (next: Aggregate<State>['step']): Part =>
    (args, group) =>
      void states.set(group, next.call(aggregate, state(group), ...args));
  const final: Part = (_, group) => {
    const last = state(group);
    states.delete(group);
    return aggregate.result(last);
  };
  const parts = [fold(aggregate.step), final];
  if (aggregate.inverse) parts.push((_, group) => aggregate.result(state(group)), fold(aggregate.inverse));
  definitions.push({ name, parts });
}

/** `compare` is as for `Array.prototype.sort`. An index that uses it holds only while its order stays the same. */
export function defineCollation(name: string, compare: (a: string, b: string) => number): void {
  checkName(name, "A collation's name");
  checkFunction(compare, `The collation ${name}`);
  collations.push({
    name,
    compare([a, b]) {
      const order = compare(a as string, b as string);
      if (typeof order !== 'number' || Number.isNaN(order)) throw mustBe(`The result of ${name}`, 'a number', order);
      return Math.sign(order);
    },
  });
}
