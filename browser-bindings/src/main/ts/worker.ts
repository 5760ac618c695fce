import { checkFunction, checkInteger, checkName, checkObject, mustBe } from './checks.js';
import { inBrowser } from './environment.js';
import { BatonError } from './errors.js';
import * as java from './java/worker.js';
import { flatten } from './thrown.js';

export { BatonError };

/** A write stores every byte or throws. */
export interface OwnedFile {
  size(): number;
  /** Returns how many bytes it read, which is fewer at the end of the file. */
  read(into: Uint8Array, at: number): number;
  write(from: Uint8Array, at: number): void;
  truncate(size: number): void;
  flush(): void;
}

export interface ServiceDefinition<Api, Name extends string> {
  files?: Name[];
  /** The methods that may be sent again to the next owner. */
  idempotent?: NoInfer<keyof Api>[];
  /**
   * Whether it can go without an owner while every tab is hidden and none calls it, as one with no timers can. A browser
   * that stops hidden tabs without warning then never stops one that has the files.
   */
  mayRest?: boolean;
  open(context: { files: Record<Name, OwnedFile>; emit(event: string, payload?: unknown): void }): Api | Promise<Api>;
}

function checkNames(names: unknown, what: string): asserts names is string[] {
  if (!Array.isArray(names)) throw mustBe(what, 'an array of names', names);
  for (const name of names) checkName(name, `Each of ${what}`);
}

function position(value: number, what: string): number {
  checkInteger(value, what, 0, Number.MAX_SAFE_INTEGER);
  return value;
}

function bytes(value: Uint8Array): Uint8Array {
  if (!(value instanceof Uint8Array)) throw mustBe('The buffer', 'a Uint8Array', value);
  return value;
}

function ownedFile(context: java.Context, name: string): OwnedFile {
  return {
    size: () => context.size(name),
    read: (into, at) => context.read(name, bytes(into), position(at, 'The position')),
    write: (from, at) => context.write(name, bytes(from), position(at, 'The position')),
    truncate: (size) => context.truncate(name, position(size, 'The size')),
    flush: () => context.flush(name),
  };
}

function rethrow(thrown: unknown): never {
  throw thrown instanceof BatonError ? thrown : flatten(thrown);
}

function findMethod(api: Record<string, unknown>, name: string): java.Method | undefined {
  const method = api[name];
  if (typeof method !== 'function' || method === Reflect.get(Object.prototype, name)) return undefined;
  return (args) => {
    try {
      const result = method.apply(api, args);
      return typeof result?.then === 'function' ? Promise.resolve(result).catch(rethrow) : result;
    } catch (thrown) {
      rethrow(thrown);
    }
  };
}

/** `open` runs when this worker becomes the owner, with all of `files` open. Methods run one at a time, in order. */
export function serve<Api, Name extends string = string>(service: ServiceDefinition<Api, Name>): void {
  checkObject(service, 'The service');
  const { files: names = [], idempotent = [], mayRest = false } = service;
  checkNames(names, '"files"');
  checkNames(idempotent, '"idempotent"');
  if (typeof mayRest !== 'boolean') throw mustBe('"mayRest"', 'true or false', mayRest);
  checkFunction(service.open, '"open"');
  if (!inBrowser()) return;
  java.serve(names, idempotent, mayRest, async (context) => {
    const files = Object.fromEntries(names.map((name) => [name, ownedFile(context, name)]));
    const api = await service.open({
      files: files as Record<Name, OwnedFile>,
      emit(event, payload) {
        checkName(event, "An event's name");
        context.emit(event, payload);
      },
    });
    checkObject(api, 'What "open" returns');
    return (name) => findMethod(api as Record<string, unknown>, name);
  });
}
