// The tus protocol, through tus-js-client. Its retries and its own resuming stay off, since the core decides both:
// given an endpoint, it would start from byte 0 after any failed HEAD.
import type { DetailedError, HttpRequest, UploadOptions } from 'tus-js-client';
import HttpStack from 'tus-js-client/lib/browser/httpStack.js';
import TusUpload from 'tus-js-client/lib/upload.js';
import { misuse } from './errors.js';
import type { CreateRequest, Transport } from './transport.js';

function settings({ headers, signal }: CreateRequest): UploadOptions {
  return {
    ...TusUpload.defaultOptions,
    httpStack: new HttpStack({}),
    retryDelays: null,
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
      for (const [name, value] of Object.entries(asked)) http.setHeader(name, value);
    },
  };
}

/** The headers are left out, so that an error can be logged. */
function plain(error: Error | DetailedError): unknown {
  const { originalRequest: http, originalResponse: response, causingError } = error as Partial<DetailedError>;
  if (causingError instanceof Error) return causingError;
  if (!http) return error;
  const what = `${http.getMethod()} ${http.getURL()}`;
  if (!response) return new Error(`${what} did not reach the server. Check the network, and CORS.`);
  const status = response.getStatus();
  if (status < 300) {
    return misuse(
      `${what} was not answered as tus requires. Check that CORS exposes Location and the Upload-* headers.`,
    );
  }
  const body = response.getBody()?.trim().slice(0, 300);
  return Object.assign(new Error(`${what} was answered with ${status}${body ? `: ${body}` : '.'}`), { status });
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

export const tus: Transport = {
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

  send: (request) =>
    drive(request, request.file, (end) => ({
      uploadUrl: request.url,
      chunkSize: request.chunkSize,
      onProgress: request.onProgress,
      onSuccess: () => end(request.size),
    })),

  abandon: (request) =>
    TusUpload.terminate(request.url, settings(request)).catch((error) => Promise.reject(plain(error))),
};
