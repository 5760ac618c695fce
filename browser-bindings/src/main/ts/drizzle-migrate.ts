import { mustBe } from './checks.js';
import { hashOf, type Stamp, unrecorded } from './drizzle-history.js';
import { BatonError } from './errors.js';
import type { Database } from './sqlite.js';

/** What drizzle-kit generates. Its `migrations.js` for Expo has this shape too. */
export interface DrizzleMigrations {
  /** `meta/_journal.json`. */
  journal: { entries: readonly { idx: number; when: number; tag: string }[] };
  /** Each script, under its tag (`0000_init`), a path that ends in `0000_init.sql`, or `m0000`. */
  migrations: Record<string, string>;
  /** The default is Drizzle's own, `__drizzle_migrations`. */
  migrationsTable?: string;
}

const OUT_OF_ORDER =
  ' (This database has run later migrations, and not this one. If it has the changes already, make the script' +
  ' harmless to it, as with IF NOT EXISTS.)';

function scriptOf(migrations: Record<string, string>, { idx, tag }: { idx: number; tag: string }): string {
  const path = Object.keys(migrations).find((key) => `/${key}`.endsWith(`/${tag}.sql`));
  const script = migrations[path ?? tag] ?? migrations[`m${String(idx).padStart(4, '0')}`];
  if (typeof script !== 'string') throw mustBe(`The migration "${tag}"`, 'a string of SQL', script);
  return script;
}

/** Runs the scripts that no tab has run yet, together or not at all, and records them as Drizzle does. */
export async function migrate(orm: { $client: Database }, config: DrizzleMigrations): Promise<void> {
  const { journal, migrations, migrationsTable = '__drizzle_migrations' } = config;
  const scripts = journal.entries.map((entry) => ({ ...entry, script: scriptOf(migrations, entry) }));
  const table = `"${migrationsTable.replaceAll('"', '""')}"`;
  const history = async (queries: Pick<Database, 'values'>): Promise<Stamp[]> => {
    const [exists] = await queries.values('SELECT 1 FROM pragma_table_info(?)', [migrationsTable]);
    const rows = exists ? await queries.values(`SELECT created_at, hash FROM ${table}`) : [];
    return rows.map(([when, hash]) => ({ when: Number(when), hash: String(hash) }));
  };
  // This comes first, since a page that can have no database has no crypto.subtle either, and its error says why.
  const before = await history(orm.$client);
  const steps = await Promise.all(scripts.map(async (step) => ({ ...step, hash: await hashOf(step.script) })));
  // The transaction checks every foreign key, which is too slow for each start of an app.
  if (unrecorded(steps, before).length === 0) return;
  await orm.$client.transaction(
    async (tx) => {
      await tx.run(
        `CREATE TABLE IF NOT EXISTS ${table} (id SERIAL PRIMARY KEY, hash text NOT NULL, created_at numeric)`,
      );
      const rows = await history(tx);
      for (const { tag, when, script, hash } of unrecorded(steps, rows)) {
        // A script that turns the keys on does so until the transaction ends, and must not decide for the next one.
        await tx.exec('PRAGMA foreign_keys=OFF');
        await tx.exec(script).catch((error: BatonError) => {
          const advice = error.code === 'SQL' && rows.some((row) => row.when >= when) ? OUT_OF_ORDER : '';
          throw new BatonError(error.code, `Migration "${tag}" failed: ${error.message}${advice}`, error);
        });
        await tx.run(`INSERT INTO ${table} (hash, created_at) VALUES (?, ?)`, [hash, when]);
      }
    },
    { rebuild: true, timeout: Number.POSITIVE_INFINITY },
  );
}
