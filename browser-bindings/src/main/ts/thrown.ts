// A structured clone of an Error keeps neither a custom name nor its other fields, so errors cross as plain data.

export interface PlainError {
  name: string;
  message: string;
  cause?: Thrown;
  fields?: Record<string, unknown>;
}
export type Thrown = PlainError | { value: unknown };

const MAX_CAUSES = 8;
const BUILT_IN = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError];

function cloneable(value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

export function flatten(thrown: unknown, depth = 0): Thrown {
  if (!(thrown instanceof Error)) return { value: cloneable(thrown) };
  const { cause: _, ...own } = { ...thrown, stack: thrown.stack };
  const fields = Object.fromEntries(Object.entries(own).map(([key, value]) => [key, cloneable(value)]));
  const plain: PlainError = { name: String(thrown.name), message: String(thrown.message), fields };
  if (thrown.cause !== undefined && depth < MAX_CAUSES) plain.cause = flatten(thrown.cause, depth + 1);
  return plain;
}

export function revive(thrown: Thrown): unknown {
  if ('value' in thrown) return thrown.value;
  const Type = BUILT_IN.find((type) => type.name === thrown.name) ?? Error;
  const error = new Type(thrown.message ?? '', thrown.cause && { cause: revive(thrown.cause) });
  // Assigning a field named __proto__ would change the error's class.
  return Object.defineProperties(error, Object.getOwnPropertyDescriptors({ ...thrown.fields, name: thrown.name }));
}
