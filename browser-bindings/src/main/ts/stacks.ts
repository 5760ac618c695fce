// An error is made when its answer arrives, where the stack has only the library's frames. This gives it its caller's.
import { BatonError } from './errors.js';

/** Taking a stack costs more than a pipelined call. So it is done for this many calls at once, and then at a steady rate. */
const BURST = 50;
const PER_MILLISECOND = 0.1;

let allowance = BURST;
let refilledAt = 0;

/** An error can reject several calls, as when a transaction fails with its statement's. It keeps the first. */
const placed = /* @__PURE__ */ new WeakSet<object>();

type Site = { stack?: string };

function siteOf(callee: unknown): Site {
  const site = {};
  (Error as { captureStackTrace?(site: Site, callee: unknown): void }).captureStackTrace?.(site, callee);
  return site;
}

function mayTakeStack(): boolean {
  if (allowance < 1) {
    const now = performance.now();
    allowance = Math.min(BURST, allowance + (now - refilledAt) * PER_MILLISECOND);
    refilledAt = now;
  }
  return allowance >= 1 && allowance-- > 0;
}

/** V8 puts the error's name and message first. */
const framesOf = (site?: Site) => site?.stack?.split('\n').filter((line) => /^\s+at |@/.test(line)) ?? [];

/** The stack from the caller of `callee` on, or all of it. Undefined if calls are coming too fast to take it. */
export const callSite = (callee?: unknown): Site | undefined => (mayTakeStack() ? siteOf(callee) : undefined);

/** An app can throw anything, even a revoked proxy, which cannot be asked for its class. */
function isOurs(error: unknown): error is BatonError {
  try {
    return error instanceof BatonError;
  } catch {
    return false;
  }
}

/** Gives one of our errors its statement, and the frames of these sites. */
export function place(error: unknown, sql: unknown, ...sites: (Site | undefined)[]): void {
  if (!isOurs(error) || placed.has(error)) return;
  placed.add(error);
  if (typeof sql === 'string') Object.assign(error, { sql: error.sql ?? sql });
  // A function that made the call and now awaits it is in both sites.
  const frames = new Map<string, string>();
  for (const frame of sites.flatMap(framesOf)) {
    const line = frame.replace(/async |:\d+\)?$/g, '');
    if (!frames.has(line)) frames.set(line, frame);
  }
  if (frames.size > 0) error.stack = [String(error), ...frames.values()].join('\n');
}

/**
 * The same answer, with a failure placed at `site`. V8 also knows which functions await it by then, so those are there
 * even with no site.
 */
export function placing<T>(answer: Promise<T>, site: Site | undefined, sql?: unknown): Promise<T> {
  return answer.catch(function failed(error) {
    place(error, sql, site, siteOf(failed));
    throw error;
  });
}

/** Makes `method` reject with the stack of its call. */
export function traced<F extends (...args: never[]) => Promise<unknown>>(method: F): F {
  return function call(...args: never[]) {
    return placing(method(...args), callSite(call));
  } as F;
}
