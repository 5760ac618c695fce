// The tus protocol, through tus-js-client. Its retries and its own resuming stay off, since the core decides both:
// given an endpoint, it would start from byte 0 after any failed HEAD.
import type { DetailedError, HttpRequest, HttpResponse, UploadOptions } from 'tus-js-client';
import HttpStack from 'tus-js-client/lib/browser/httpStack.js';
import TusUpload from 'tus-js-client/lib/upload.js';
import { misuse } from './errors.js';
import type { CreateRequest, Transport, UploadRequest } from './transport.js';

function settings({ headers, signal, withCredentials, overridePatchMethod }: CreateRequest): UploadOptions {
  return {
    ...TusUpload.defaultOptions,
    httpStack: new HttpStack({}),
    retryDelays: null,
    overridePatchMethod,
    fingerprint: async () => '',
    fileReader: {
      openFile: async (file: Blob) => ({
        size: file.size,
        slice: async (start, end) => ({ value: file.slice(start, end), done: end >= file.size }),
        close() {},
      }),
    },
    async onBeforeRequest(http: HttpRequest) {
      const asked = await headers();
      // Aborting a request that has not been sent yet does not stop it.
      signal.throwIfAborted();
      http.getUnderlyingObject().withCredentials = withCredentials;
      for (const [name, value] of Object.entries(asked)) http.setHeader(name, value);
    },
  };
}

/** The headers are left out, so that an error can be logged. */
function plain(error: Error | DetailedError): unknown {
  const { originalRequest: http, originalResponse: response, causingError } = error as Partial<DetailedError>;
  if (causingError instanceof Error) return causingError;
  return http ? failure(`${http.getMethod()} ${http.getURL()}`, response) : error;
}

/** tusd and @tus/server answer 400 when a chunk is cut short, or gives way to a newer request for its upload. */
const INTERRUPTED = /^(ERR_UPLOAD_INTERRUPTED|ERR_UNEXPECTED_EOF|Request aborted due to lock acquired)/;

function failure(what: string, response?: HttpResponse | null): Error {
  if (!response) return new Error(`${what} did not reach the server. Check the network, and CORS.`);
  const status = response.getStatus();
  if (status < 300) {
    return misuse(
      `${what} was not answered as tus requires. Check that CORS exposes Location and the Upload-* headers.`,
    );
  }
  const body = response.getBody()?.trim().slice(0, 300);
  const error = new Error(`${what} was answered with ${status}${body ? `: ${body}` : '.'}`);
  if (status === 400 && INTERRUPTED.test(body)) return error;
  // Asking by name for a header that CORS hides would log an error.
  const retryAfter = /^retry-after: (.*)/im.exec(response.getUnderlyingObject().getAllResponseHeaders())?.[1];
  return Object.assign(error, { status }, retryAfter && { retryAfter });
}

/** Runs one tus upload until the options that `plan` makes call `end`. */
function drive<T>(
  request: CreateRequest,
  file: Blob,
  plan: (end: (result: T) => void, url: () => string) => UploadOptions,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const end = (result: T) => {
      upload.abort();
      resolve(result);
    };
    const upload: TusUpload = new TusUpload(file, {
      ...settings(request),
      uploadSize: request.size,
      onError: (error) => reject(plain(error)),
      ...plan(end, () => upload.url as string),
    });
    request.signal.addEventListener('abort', () => {
      upload.abort();
      reject(request.signal.reason);
    });
    upload.start();
  });
}

/** Sends no bytes at the end of a complete upload, which tus-js-client has no call for. */
async function patchAtTheEnd(request: UploadRequest, extra: Record<string, string>): Promise<HttpResponse> {
  const { url, size, signal, overridePatchMethod } = request;
  const http = new HttpStack({}).createRequest(overridePatchMethod ? 'POST' : 'PATCH', url);
  const headers = {
    'Tus-Resumable': '1.0.0',
    'Content-Type': 'application/offset+octet-stream',
    'Upload-Offset': `${size}`,
    ...(overridePatchMethod && { 'X-HTTP-Method-Override': 'PATCH' }),
    ...extra,
  };
  for (const [name, value] of Object.entries(headers)) http.setHeader(name, value);
  await settings(request).onBeforeRequest?.(http);
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => {
      http.abort();
      reject(signal.reason);
    });
    http.send(new Blob()).then(resolve, () => reject(failure(`PATCH ${url}`)));
  });
}

/** What servers say to a length that is declared twice, or to any PATCH of a complete upload. */
const OBJECTIONS = [400, 403, 501];

/**
 * tus has no request for the verdict on a complete upload. An empty PATCH makes @tus/server call its finish hook again,
 * but tusd answers it with 204 unread, and others refuse it unread. So a PATCH that also declares the length again goes
 * first, which a server that reads it must refuse. If the two are answered alike, neither answer is the hook's.
 */
async function confirm(request: UploadRequest): Promise<boolean> {
  const what = `PATCH ${request.url}`;
  const control = await patchAtTheEnd(request, { 'Upload-Length': `${request.size}` });
  if (control.getStatus() < 300) return false;
  if (!OBJECTIONS.includes(control.getStatus())) throw failure(what, control);
  const verdict = await patchAtTheEnd(request, {});
  if (verdict.getStatus() < 300) return true;
  if (verdict.getStatus() === control.getStatus() && verdict.getBody() === control.getBody()) return false;
  throw failure(what, verdict);
}

export const tus: Transport = {
  anyChunkSize: true,

  create: (request) =>
    drive(request, new Blob(), (end, url) => ({
      endpoint: request.endpoint,
      metadata: {
        filename: request.name,
        ...(request.type && { filetype: request.type }),
        uploadId: request.id,
        ...request.metadata,
      },
      onUploadUrlAvailable: () => end(url()),
    })),

  offset(request) {
    let offset = 0;
    return drive(request, new Blob(), (end) => ({
      uploadUrl: request.url,
      onAfterResponse(_http, response) {
        offset = Number(response.getHeader('Upload-Offset'));
      },
      onUploadUrlAvailable: () => end(offset),
    }));
  },

  async send(request) {
    let patched = false;
    let stored = request.offset;
    await drive<void>(request, request.file, (end) => ({
      uploadUrl: request.url,
      chunkSize: request.chunkSize,
      onProgress: request.onProgress,
      onChunkComplete(gained, offset) {
        patched = true;
        stored = Math.max(offset, request.offset);
        // tus-js-client would send the same chunk again at once, and without end.
        if (gained <= 0) end();
      },
      onSuccess: () => end(),
    })).catch((error) => {
      // The bytes of a chunk that failed are not progress.
      request.onProgress(stored);
      throw error;
    });
    // tus-js-client asks for the offset again, and calls it a success if an earlier request has just filled the upload.
    if (!patched) throw new Error(`The last bytes of ${request.url} came by a request whose answer was lost.`);
    return stored;
  },

  confirm,

  abandon: (request) =>
    TusUpload.terminate(request.url, settings(request)).catch((error) => Promise.reject(plain(error))),
};
