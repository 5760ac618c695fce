export function run(load: (wasmUrl: string | null) => Promise<unknown>): void;
