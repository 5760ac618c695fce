export interface Context {
  emit(event: string, payload: unknown): void;
  size(file: string): number;
  read(file: string, into: Uint8Array, at: number): number;
  write(file: string, from: Uint8Array, at: number): void;
  truncate(file: string, size: number): void;
  flush(file: string): void;
}
export type Method = (args: unknown[]) => unknown;

export function serve(
  files: string[],
  idempotent: string[],
  mayRest: boolean,
  open: (context: Context) => Promise<(name: string) => Method | undefined>,
): void;
