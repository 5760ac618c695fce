// What `tab-baton/testing` uses of Node. Node's own types would add its globals to every other file.
declare module 'node:fs' {
  export function readFileSync(path: URL): Uint8Array<ArrayBuffer>;
}
declare module 'node:perf_hooks' {
  export const performance: Performance;
}
declare module 'node:process' {
  const process: Record<'on' | 'off', (event: string, listener: (...args: never[]) => void) => void>;
  export default process;
}
declare module 'node:timers' {
  export function setTimeout(task: () => void, delay: number): object;
  export function clearTimeout(timer: object): void;
  export function setImmediate(task: () => void): object;
}
declare module 'node:url' {
  export const URL: typeof globalThis.URL;
}
