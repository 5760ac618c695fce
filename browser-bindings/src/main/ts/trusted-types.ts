// Under Trusted Types a worker's address has to come from a policy. Bundlers, though, find a worker only in the form
// `new Worker(new URL(...))`, which leaves no room for one. So the constructor applies it, while that expression runs.

interface Policy {
  createScriptURL(address: string): unknown;
}

declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;

/** Null if the page's CSP does not allow it. */
let policy: Policy | null | undefined;

/** It vouches only for files of the page's own origin, and so for no blob: or data: address. */
function createScriptURL(address: string): string {
  const { protocol, host } = new URL(address, globalThis.document?.baseURI ?? location.href);
  if (host === '' || host !== location.host || protocol !== location.protocol) throw new TypeError(address);
  return address;
}

/** What it cannot vouch for is left for the browser to judge. */
function vouchFor(address: unknown): unknown {
  if (typeof address !== 'string' && !(address instanceof URL)) return address;
  try {
    if (policy === undefined) {
      policy = null;
      policy = trustedTypes?.createPolicy('tab-baton', { createScriptURL });
    }
    return policy?.createScriptURL(`${address}`) ?? address;
  } catch {
    return address;
  }
}

/** Calls `start`, which makes a worker of this kind. */
export function trusting<T>(kind: 'Worker' | 'SharedWorker', start: () => T): T {
  const real = globalThis[kind];
  if (!real || typeof trustedTypes === 'undefined') return start();
  const vouching = new Proxy(real, {
    construct: (target, [address, ...rest], made) => Reflect.construct(target, [vouchFor(address), ...rest], made),
  });
  Reflect.set(globalThis, kind, vouching);
  try {
    return start();
  } finally {
    if (globalThis[kind] === vouching) Reflect.set(globalThis, kind, real);
  }
}
