// Turns what an app imports into a Blob or a source of chunks, which is all that Java takes.
import { bytesOf, tagOf } from './bytes.js';
import { checkFunction, mustBe } from './checks.js';
import { misuse } from './errors.js';
import type { Wait } from './types.js';

export type ImportSource = Blob | ArrayBufferLike | ArrayBufferView | ReadableStream<Uint8Array>;

export interface ImportOptions extends Wait {
  /** In bytes. A stream has no `total` until the last call. */
  onProgress?(done: number, total?: number): void;
}

export interface ExportOptions extends Wait {
  /** In bytes. */
  onProgress?(done: number, total: number): void;
}

export interface JavaBackups {
  exportFile(options?: Wait): Promise<Blob>;
  importFile(file: Blob, options?: Wait): Promise<void>;
  importStream(next: () => Promise<Uint8Array>, options?: Wait): Promise<void>;
}

function checkProgress(options: ExportOptions | undefined): void {
  if (options?.onProgress !== undefined) checkFunction(options.onProgress, '"onProgress"');
}

function toBlob(file: unknown): Blob {
  if (file instanceof Blob) return file;
  if (['Blob', 'File'].includes(tagOf(file))) return new Blob([file as Blob]);
  const bytes = bytesOf(file);
  if (!bytes) throw mustBe('The file', 'a Blob, an ArrayBuffer, a typed array or a ReadableStream', file);
  // A Blob takes no memory that is shared, which has no such property, or that can be resized. WebKit makes text of it.
  return new Blob([
    (bytes.buffer as { resizable?: boolean }).resizable === false ? (bytes as BlobPart) : bytes.slice(),
  ]);
}

function importStream(db: JavaBackups, stream: ReadableStream<unknown>, options?: Wait): Promise<void> {
  if (stream.locked) throw misuse('The stream is locked, as something else is reading it or has read it.');
  const reader = stream.getReader();
  async function next(): Promise<Uint8Array> {
    for (;;) {
      const { done, value } = await reader.read();
      const bytes = done ? new Uint8Array() : bytesOf(value);
      if (!bytes) throw mustBe('Each chunk of the stream', 'a Uint8Array', value);
      if (done || bytes.length > 0) return bytes.slice();
    }
  }
  return db.importStream(next, options).catch((error) => {
    reader.cancel(error).catch(() => {});
    throw error;
  });
}

export function importInto(db: JavaBackups, file: ImportSource, options?: ImportOptions): Promise<void> {
  checkProgress(options);
  const stream = file as ReadableStream<unknown> | undefined;
  return typeof stream?.getReader === 'function'
    ? importStream(db, stream, options)
    : db.importFile(toBlob(file), options);
}

export function exportFrom(db: JavaBackups, options?: ExportOptions): Promise<Blob> {
  checkProgress(options);
  return db.exportFile(options);
}
