import type { Unsubscribe } from '../types.js';
import type { Upload } from '../upload.js';

export interface UploadsHandle {
  add(
    file: File,
    handle: FileSystemFileHandle | undefined,
    metadata: Record<string, string> | undefined,
  ): Promise<Upload>;
  list(): readonly Upload[];
  subscribe(listener: () => void): Unsubscribe;
  pause(id: string): Promise<void>;
  resume(id: string): Promise<void>;
  cancel(id: string): Promise<void>;
  isClosed(): boolean;
  close(): Promise<void>;
}

export function open(
  name: string,
  options: {
    endpoint: string;
    chunkSize: number | undefined;
    concurrency: number | undefined;
    keepCopies: boolean;
    anyChunkSize: boolean;
    /** Calls one method of the transport. */
    call(method: never, request: never): Promise<unknown>;
  },
): UploadsHandle;
