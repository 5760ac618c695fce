// Tags, unlike instanceof, also recognise a value from another frame.

export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** A view of the bytes of a buffer, a typed array or a DataView. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return tagOf(value).endsWith('ArrayBuffer') ? new Uint8Array(value as ArrayBuffer) : undefined;
}
