// tus-js-client's main module writes to localStorage when it is imported, so two of its parts are used directly.
declare module 'tus-js-client/lib/upload.js' {
  import { Upload, type UploadOptions } from 'tus-js-client';

  export default class BaseUpload extends Upload {
    static defaultOptions: UploadOptions;
  }
}

declare module 'tus-js-client/lib/browser/httpStack.js' {
  export { DefaultHttpStack as default } from 'tus-js-client';
}
