import type { Collation, Definition } from '../functions.js';

export function run(
  load: (wasmUrl: string | null) => Promise<unknown>,
  bridge: Uint8Array,
  definitions: Definition[],
  collations: Collation[],
): void;
