import { checkFunction, checkObject, mustBe } from './checks.js';

export interface CreateRequest {
  /** The same in every tab and on every attempt, so that the server can deduplicate by it. */
  id: string;
  name: string;
  type: string;
  size: number;
  metadata: Record<string, string>;
  /** As it was when the upload was added, or less if the transport has `anyChunkSize`. */
  chunkSize: number;
  /** Absolute. */
  endpoint: string;
  /** Call it for each request. */
  headers(): Promise<Record<string, string>>;
  /** As in the options. */
  withCredentials: boolean;
  /** As in the options. */
  overridePatchMethod: boolean;
  /** Pass it to each request. It aborts just before another tab may take over. */
  signal: AbortSignal;
}

export interface UploadRequest extends CreateRequest {
  /** What `create` gave. */
  url: string;
}

export interface SendRequest extends UploadRequest {
  /** The whole file. */
  file: Blob;
  offset: number;
  /** Takes the position reached in the file. A call that is silent for 60 s is aborted and tried again. */
  onProgress(position: number): void;
}

/**
 * A resumable upload protocol. A method that throws is tried again, unless its error has an HTTP `status`:
 * 404 and 410 start the upload over. 501, 505 and any other 4xx but 401, 408, 423, 425 and 429 fail it, though a 409
 * does so at once only from `create`. The error's `retryAfter` may hold the Retry-After header, or a number of seconds.
 */
export interface Transport {
  /** Whether `chunkSize` may change during an upload. If so, chunks that do not get through become smaller. */
  anyChunkSize?: boolean;
  /** Gives the new upload's address, or any other text that names it. It is stored. */
  create(request: CreateRequest): Promise<string>;
  /** Gives how many bytes the server has. */
  offset(request: UploadRequest): Promise<number>;
  /** Sends one chunk or more from `offset`, and gives the offset that the server then has. */
  send(request: SendRequest): Promise<number>;
  /**
   * For a server that can refuse a file in its answer to the last `send`. Called when it has every byte and this tab did
   * not hear that call succeed. Gives true if the server accepts the upload, and throws if it refuses. Gives false if
   * the server cannot be asked, which starts the upload over.
   */
  confirm?(request: UploadRequest): Promise<boolean>;
  /** Called when the server has every byte, and again if its tab dies before recording that. */
  finish?(request: UploadRequest): Promise<void>;
  /** Called after a cancellation. */
  abandon(request: UploadRequest): Promise<void>;
}

type Shared = Pick<CreateRequest, 'endpoint' | 'headers' | 'withCredentials' | 'overridePatchMethod'>;

/** Calls `transport` for the Java side: it completes each request, and checks each answer. */
export function caller(transport: Transport, shared: Shared) {
  checkObject(transport, '"transport"');
  for (const method of ['create', 'offset', 'send', 'abandon'] as const) {
    checkFunction(transport[method], `"transport.${method}"`);
  }
  return async (method: Exclude<keyof Transport, 'anyChunkSize'>, request: SendRequest) => {
    if (method === 'confirm' && !transport.confirm) return true;
    const answer = await transport[method]?.({ ...request, ...shared });
    if (method === 'create' && typeof answer !== 'string') {
      throw mustBe('What "transport.create" gives', 'a string', answer);
    }
    if ((method === 'offset' || method === 'send') && !Number.isSafeInteger(answer)) {
      throw mustBe(`What "transport.${method}" gives`, 'a whole number of bytes', answer);
    }
    if (method === 'confirm' && typeof answer !== 'boolean') {
      throw mustBe('What "transport.confirm" gives', 'true or false', answer);
    }
    return answer;
  };
}
