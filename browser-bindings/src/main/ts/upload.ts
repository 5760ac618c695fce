import { checkFunction, checkInteger, checkName, checkObject, mustBe } from './checks.js';
import { disposable, inBrowser, inMemory, unavailable } from './environment.js';
import { misuse } from './errors.js';
import * as java from './java/upload.js';
import { callSite, placing } from './stacks.js';
import { caller, type Transport } from './transport.js';
import { tus } from './tus.js';
import type { Unsubscribe } from './types.js';

export type { CreateRequest, SendRequest, Transport, UploadRequest } from './transport.js';
export { tus };

export interface Upload {
  id: string;
  name: string;
  size: number;
  /** Bytes, including those on their way. */
  sent: number;
  metadata: Record<string, string>;
  url?: string;
  /** Why it failed, or why this tab is about to try again. */
  error?: Error;
  /** 'elsewhere': another tab is sending it. 'needs-file': no open tab has the bytes, so ask the user to pick the file again. */
  state: 'queued' | 'uploading' | 'elsewhere' | 'paused' | 'needs-file' | 'done' | 'failed';
}

export interface UploadOptions {
  /** Part of every upload's identity: tabs share uploads only if their name and endpoint are the same. */
  endpoint: string;
  /** Asked before each request, and never stored. */
  headers?: () => Record<string, string> | Promise<Record<string, string>>;
  /** Bytes in one request. The default is 8 MiB. With tus, chunks shrink by themselves if they do not get through. */
  chunkSize?: number;
  /** How many uploads this tab starts at a time. The default is 5. */
  concurrency?: number;
  /** Whether to store a copy of each file, so that it resumes after every tab has closed. The default is true. */
  keepCopies?: boolean;
  /** Whether requests to another origin carry cookies. The default is false. */
  withCredentials?: boolean;
  /** Whether to send each PATCH as a POST with X-HTTP-Method-Override. The default is false. */
  overridePatchMethod?: boolean;
  /** The default is tus. */
  transport?: Transport;
}

export interface Uploads extends AsyncDisposable {
  /** Resolves once the upload is listed. Adding an unfinished upload's file again joins that upload. */
  add(file: File | FileSystemFileHandle, options?: { metadata?: Record<string, string> }): Promise<Upload>;
  /** The same array until something changes. */
  list(): readonly Upload[];
  subscribe(listener: () => void): Unsubscribe;
  pause(id: string): Promise<void>;
  /** Call it from a click, since it may have to ask for access to a file handle. */
  resume(id: string): Promise<void>;
  /** Takes an upload off the list. An unfinished one is also abandoned on the server. */
  cancel(id: string): Promise<void>;
  close(): Promise<void>;
  /** Whether `close` or a wipe has ended it. */
  readonly isClosed: boolean;
}

const NONE: readonly Upload[] = [];

/** Unfinished uploads resume by themselves, each in exactly one tab. */
export function createUploads(name: string, options: UploadOptions): Uploads {
  checkName(name);
  checkObject(options, 'The options');
  const { chunkSize, concurrency, keepCopies = true, transport = tus } = options;
  checkName(options.endpoint, '"endpoint"');
  if (options.headers !== undefined) checkFunction(options.headers, '"headers"');
  if (chunkSize !== undefined) checkInteger(chunkSize, '"chunkSize"', 1, Number.MAX_SAFE_INTEGER);
  if (concurrency !== undefined) checkInteger(concurrency, '"concurrency"', 1);
  const endpoint = inBrowser() ? absolute(options.endpoint) : options.endpoint;
  const call = caller(transport, {
    endpoint,
    headers: async () => (await options.headers?.()) ?? {},
    withCredentials: Boolean(options.withCredentials),
    overridePatchMethod: Boolean(options.overridePatchMethod),
  });
  const anyChunkSize = Boolean(transport.anyChunkSize);
  const settings = { endpoint, chunkSize, concurrency, keepCopies: Boolean(keepCopies), anyChunkSize, call };
  const handle = inMemory()?.openUploads(name, settings) ?? (inBrowser() ? java.open(name, settings) : undefined);

  const control = (verb: 'pause' | 'resume' | 'cancel') => async (id: string) => {
    checkName(id, "An upload's id");
    if (!handle) throw unavailable();
    return placing(handle[verb](id), callSite());
  };
  return disposable({
    async add(source: File | FileSystemFileHandle, given?: { metadata?: Record<string, string> }) {
      if (!handle) throw unavailable();
      const metadata = given?.metadata === undefined ? undefined : checkedMetadata(given.metadata);
      const kind = Object.prototype.toString.call(source);
      if (kind === '[object File]') return placing(handle.add(source as File, undefined, metadata), callSite());
      if (kind !== '[object FileSystemFileHandle]') {
        throw mustBe(
          'What is added',
          'a File or a FileSystemFileHandle (wrap a Blob in new File([blob], name))',
          source,
        );
      }
      const fileHandle = source as FileSystemFileHandle;
      return placing(handle.add(await fileHandle.getFile(), fileHandle, metadata), callSite());
    },
    list: () => handle?.list() ?? NONE,
    subscribe(listener: () => void) {
      checkFunction(listener, 'The listener');
      return handle?.subscribe(listener) ?? (() => {});
    },
    get isClosed() {
      return handle?.isClosed() ?? false;
    },
    pause: control('pause'),
    resume: control('resume'),
    cancel: control('cancel'),
    close: async () => handle?.close(),
  });
}

/** A relative endpoint means different things on different pages. */
function absolute(endpoint: string): string {
  try {
    return new URL(endpoint, globalThis.document?.baseURI ?? globalThis.location?.href).href;
  } catch {
    throw mustBe('"endpoint"', 'a URL', endpoint);
  }
}

/** tus encodes the values, but puts the keys into a header as they are. */
function checkedMetadata(metadata: Record<string, string>): Record<string, string> {
  checkObject(metadata, '"metadata"');
  for (const [key, value] of Object.entries(metadata)) {
    if (!/^[!-+\--~]+$/.test(key)) {
      throw misuse(`The metadata key ${JSON.stringify(key)} must be printable ASCII, with no space and no comma.`);
    }
    if (typeof value !== 'string') throw mustBe(`The metadata value of "${key}"`, 'a string', value);
  }
  return { ...metadata };
}
