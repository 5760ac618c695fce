import { type DrizzleFolder, readFolder } from './drizzle-folder.js';
import { edited, hashOf, type Stamp, unrecorded } from './drizzle-history.js';
import { BatonError } from './errors.js';
import type { Database, Queries } from './sqlite.js';

export interface DrizzleMigrations extends DrizzleFolder {
  /** The default is Drizzle's own, `__drizzle_migrations`. */
  migrationsTable?: string;
}

const OUT_OF_ORDER =
  ' (This database has run later migrations, and not this one. If it has the changes already, make the script' +
  ' harmless to it, as with IF NOT EXISTS.)';

/** Each line of Drizzle has its own table. That of 1.0 adds its columns to one of 0.45 by itself. */
const JOURNAL_COLUMNS = 'id SERIAL PRIMARY KEY, hash text NOT NULL, created_at numeric';
const FOLDER_COLUMNS = 'id INTEGER PRIMARY KEY, hash text NOT NULL, created_at numeric, name text, applied_at TEXT';

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

async function history(queries: Queries, table: string): Promise<{ rows: Stamp[]; hasNames: boolean }> {
  const columns = (await queries.values('SELECT name FROM pragma_table_info(?)', [table])).flat();
  const hasNames = columns.includes('name');
  const select = `SELECT created_at, hash, ${hasNames ? 'name' : 'NULL'} FROM ${quoted(table)}`;
  const rows = columns.length > 0 ? await queries.values(select) : [];
  return {
    rows: rows.map(([when, hash, tag]) => ({ when: Number(when), hash: String(hash), tag: tag as string | null })),
    hasNames,
  };
}

/** Runs the scripts that no tab has run yet, together or not at all, and records them as Drizzle does. */
export async function migrate(orm: { $client: Database }, config: DrizzleMigrations): Promise<void> {
  const { scripts, hasJournal } = readFolder(config);
  const { migrationsTable = '__drizzle_migrations' } = config;
  const table = quoted(migrationsTable);
  // This comes first, since a page that can have no database has no crypto.subtle either, and its error says why.
  const before = await history(orm.$client, migrationsTable);
  const steps = await Promise.all(scripts.map(async (step) => ({ ...step, hash: await hashOf(step.script) })));
  for (const { tag } of await edited(steps, before.rows)) {
    console.warn(
      `Migration "${tag}" was edited after it ran on the database "${orm.$client.name}", and does not run again.` +
        ' Undo the edit, and put the change in a new migration.',
    );
  }
  // The transaction checks every foreign key, which is too slow for each start of an app.
  if (unrecorded(steps, before.rows).length === 0) return;
  await orm.$client.transaction(
    async (tx) => {
      await tx.run(`CREATE TABLE IF NOT EXISTS ${table} (${hasJournal ? JOURNAL_COLUMNS : FOLDER_COLUMNS})`);
      const { rows, hasNames } = await history(tx, migrationsTable);
      const record = hasNames
        ? `INSERT INTO ${table} (hash, created_at, name, applied_at) VALUES (:hash, :when, :tag, strftime('%Y-%m-%dT%H:%M:%fZ'))`
        : `INSERT INTO ${table} (hash, created_at) VALUES (:hash, :when)`;
      for (const { tag, when, script, hash } of unrecorded(steps, rows)) {
        // A script that turns the keys on does so until the transaction ends, and must not decide for the next one.
        await tx.exec('PRAGMA foreign_keys=OFF');
        await tx.exec(script).catch((error: BatonError) => {
          const advice = error.code === 'SQL' && rows.some((row) => row.when >= when) ? OUT_OF_ORDER : '';
          throw new BatonError(error.code, `Migration "${tag}" failed: ${error.message}${advice}`, error);
        });
        await tx.run(record, { hash, when, tag });
      }
    },
    { rebuild: true, timeout: Number.POSITIVE_INFINITY },
  );
}
