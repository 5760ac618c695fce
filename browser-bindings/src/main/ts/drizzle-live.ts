import { fillPlaceholders, type Query, type SQL } from 'drizzle-orm';
import { misuse } from './errors.js';
import { type LiveQuery, liveQuery } from './live-query.js';

/** What Drizzle's types hide of a builder. */
interface Builder {
  _prepare?(): Prepared;
  /** Those of `$count` in 0.45, which cannot be prepared. */
  sql?: SQL;
  session?: { dialect: { sqlToQuery(sql: SQL): Query } };
  /** A select has `fields`. A relational query has its options here. */
  config?: { fields?: object };
  mode?: string;
}

type MapRows = (rows: object[]) => unknown;

interface Prepared {
  getQuery(): Query & { method?: string };
  // Drizzle 0.45.
  fields?: unknown;
  customResultMapper?: MapRows;
  mapAllResult?: MapRows;
  // Drizzle 1.0.
  executeMethod?: string;
  mode?: 'arrays' | 'objects' | 'raw';
  mapper?: MapRows;
}

interface Field {
  /** An expression's column or function, which one with an alias has in its `sql`. */
  decoder?: Field;
  sql?: Field;
  columnType?: string;
  mode?: string;
  mapFromDriverValue?: unknown;
}

/** The keys of a selection, and how the columns and expressions at its leaves are decoded. */
function keysOf(fields: object | undefined): unknown[] {
  return Object.entries(fields ?? {}).map(([key, field]: [string, Field]) => {
    if (field && Object.getPrototypeOf(field) === Object.prototype) return [key, keysOf(field)];
    const decoder = field?.decoder ?? field?.sql?.decoder;
    return [key, decoder?.columnType ?? String(decoder?.mapFromDriverValue), decoder?.mode];
  });
}

/** Drizzle maps each row by itself, so only those that are new need it. */
function decoderOf(map: MapRows): (rows: object[]) => unknown {
  const decoded = new WeakMap<object, unknown>();
  return (rows) => {
    const fresh = rows.filter((row) => !decoded.has(row));
    const mapped = map(fresh);
    // `findFirst` and `$count` give one value. Theirs is a single row, which is new whenever it is told.
    if (!Array.isArray(mapped)) return fresh.length === rows.length ? mapped : map(rows);
    for (const [i, row] of fresh.entries()) decoded.set(row, mapped[i]);
    return rows.map((row) => decoded.get(row));
  };
}

function partsOf(builder: Builder): { query: Query; arrays: boolean; map: MapRows } {
  if (builder?.sql && builder.session && !builder._prepare) {
    const count: MapRows = (rows) => Number((rows[0] as unknown[])[0]);
    return { query: builder.session.dialect.sqlToQuery(builder.sql), arrays: true, map: count };
  }
  if (typeof builder?._prepare !== 'function') {
    throw misuse('live takes a Drizzle query that has not been run. Leave out "await", "all()" and "execute()".');
  }
  const prepared = builder._prepare();
  const query = prepared.getQuery();
  const mapsRows = prepared.mapAllResult?.bind(prepared) ?? prepared.mapper;
  const method = query.method ?? prepared.executeMethod;
  const arrays =
    prepared.mode === 'arrays' || method === 'values' || Boolean(prepared.fields ?? prepared.customResultMapper);
  const map: MapRows = (rows) => {
    const mapped = mapsRows ? mapsRows(rows) : rows;
    return method === 'get' && Array.isArray(mapped) ? mapped[0] : mapped;
  };
  return { query, arrays, map };
}

/** For `watch` and the hooks. The result has the type and the values that awaiting the query gives. */
export function live<Result>(query: PromiseLike<Result>): LiveQuery<Result> {
  const builder = query as Builder;
  const {
    query: { sql, params },
    arrays,
    map,
  } = partsOf(builder);
  const shape = JSON.stringify([builder.mode, keysOf(builder.config?.fields)]);
  return liveQuery(
    { sql, params: fillPlaceholders(params, {}), shape },
    arrays,
    () => decoderOf(map) as (rows: object[]) => Result,
  );
}
