// Turns SQLite's values into those of Drizzle's columns, in a page that may not have Node's Buffer.
import { type SQLWrapper, sql } from 'drizzle-orm';
import { SQLiteBigInt, SQLiteBlobBuffer, SQLiteBlobJson } from 'drizzle-orm/sqlite-core';

/** Not read from `globalThis`, since some bundlers give it only to the modules that name it. */
declare const Buffer: { from(bytes: Uint8Array): Uint8Array } | undefined;

/** A blob column can hold text too, as when its default is a string. */
type Stored = Uint8Array | string;

const encode = (text: string) => new TextEncoder().encode(text);
const textOf = (value: Stored) => (value instanceof Uint8Array ? new TextDecoder().decode(value) : String(value));
const jsonOf = (value: Stored): unknown => JSON.parse(textOf(value));
const bigintOf = (value: Stored) => BigInt(textOf(value));

function bytesOf(value: Stored): Uint8Array {
  const bytes = typeof value === 'string' ? encode(value) : value;
  return typeof Buffer === 'undefined' ? bytes : Buffer.from(bytes);
}

/** The blob columns of 0.45 throw where there is no Buffer. A global stand-in would mislead other libraries. */
export function mendBlobColumns(): void {
  if (typeof Buffer !== 'undefined') return;
  Object.assign(SQLiteBlobBuffer.prototype, { mapFromDriverValue: bytesOf });
  Object.assign(SQLiteBlobJson.prototype, {
    mapFromDriverValue: jsonOf,
    mapToDriverValue: (value: unknown) => encode(JSON.stringify(value)),
  });
  Object.assign(SQLiteBigInt.prototype, {
    mapFromDriverValue: bigintOf,
    mapToDriverValue: (value: bigint) => encode(String(value)),
  });
}

/** A time column holds text if its default is CURRENT_TIMESTAMP, or a Date, which drizzle-kit writes as JSON. */
const dateIn = (unit: number) => (value: number | string) =>
  new Date(typeof value === 'string' ? value.replaceAll('"', '') : Number(value) * unit);

const fromHex = (hex: string) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

type Read = (value: never) => unknown;

/**
 * In 1.0 the driver says how each type of column is read. A relational query nests its rows as JSON, which has no blobs
 * and rounds long numbers, so those travel as text.
 */
export function codecs(): object {
  const plain = (read: Read) => ({ normalize: read, normalizeInJson: read });
  const asText = (read: Read) => ({ ...plain(read), castInJson: (name: SQLWrapper) => sql`cast(${name} as text)` });
  return {
    'integer:boolean': plain((value) => Number(value) === 1),
    'integer:timestamp': plain(dateIn(1000)),
    'integer:timestamp_ms': plain(dateIn(1)),
    'text:json': plain(jsonOf),
    numeric: asText(String),
    'numeric:number': asText(Number),
    'numeric:bigint': asText(BigInt),
    'blob:json': asText(jsonOf),
    'blob:bigint': asText(bigintOf),
    blob: {
      normalize: bytesOf,
      normalizeInJson: (hex: string | null) => (hex === null ? null : bytesOf(fromHex(hex))),
      // hex(NULL) is the empty string.
      castInJson: (name: SQLWrapper) => sql`iif(${name} is null, null, hex(${name}))`,
    },
  };
}
