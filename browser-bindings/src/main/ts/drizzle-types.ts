// The types that differ between Drizzle 0.45 and 1.0. Those of the line that is not installed do not resolve, and are not
// chosen. The directives are doc comments, since only those reach the declaration file.
// biome-ignore-all lint/suspicious/noTsIgnore: Which of them has an error depends on the app's Drizzle.
import type * as orm from 'drizzle-orm';
import type * as core from 'drizzle-orm/sqlite-core';
import type { RunResult } from './sqlite.js';

/** The `schema` of 0.45, or the `relations` of 1.0. */
export type Schema = Record<string, unknown>;

type ByLine<Old, New> = 'relations' extends keyof orm.DrizzleConfig ? New : Old;

/** @ts-ignore */
export type NoSchema = ByLine<Record<string, never>, orm.EmptyRelations>;

/** @ts-ignore */
export type Config<S extends Schema> = ByLine<orm.DrizzleConfig<S>, core.DrizzleSQLiteConfig<S>>;

export type DrizzleDatabase<S extends Schema> = ByLine<OldDatabase<S>, NewDatabase<S>>;
/** @ts-ignore */
type OldDatabase<S extends Schema> = core.BaseSQLiteDatabase<'async', RunResult, S>;
/** @ts-ignore */
type NewDatabase<S extends Schema> = core.SQLiteAsyncDatabase<'async', RunResult, S>;

export type DrizzleTransaction<S extends Schema> = ByLine<OldTransaction<S>, NewTransaction<S>>;
/** @ts-ignore */
type OldTransaction<S extends Schema> = core.SQLiteTransaction<
  'async',
  RunResult,
  S,
  orm.ExtractTablesWithRelations<S>
>;
/** @ts-ignore */
type NewTransaction<S extends Schema> = core.SQLiteAsyncTransaction<'async', RunResult, S>;
