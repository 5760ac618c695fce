import { mustBe } from './checks.js';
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

function scriptOf(migrations: Record<string, string>, { idx, tag }: { idx: number; tag: string }): string {
  const path = Object.keys(migrations).find((key) => `/${key}`.endsWith(`/${tag}.sql`));
  const script = migrations[path ?? tag] ?? migrations[`m${String(idx).padStart(4, '0')}`];
  if (typeof script !== 'string') throw mustBe(`The migration "${tag}"`, 'a string of SQL', script);
  return script;
}

/** Runs the scripts that no tab has run yet, together or not at all, and records them as Drizzle does. */
export async function migrate(orm: { $client: Database }, config: DrizzleMigrations): Promise<void> {
  const { journal, migrations, migrationsTable = '__drizzle_migrations' } = config;
  const steps = journal.entries.map((entry) => ({ ...entry, script: scriptOf(migrations, entry) }));
  const table = `"${migrationsTable.replaceAll('"', '""')}"`;
  const pending = async (queries: Pick<Database, 'values'>) => {
    const [exists] = await queries.values('SELECT 1 FROM pragma_table_info(?)', [migrationsTable]);
    const [latest] = exists ? await queries.values(`SELECT max(created_at) FROM ${table}`) : [];
    return steps.filter((step) => latest?.[0] == null || step.when > Number(latest[0]));
  };
  // The transaction checks every foreign key, which is too slow for each start of an app.
  if ((await pending(orm.$client)).length === 0) return;
  await orm.$client.transaction(
    async (tx) => {
      await tx.run(
        `CREATE TABLE IF NOT EXISTS ${table} (id SERIAL PRIMARY KEY, hash text NOT NULL, created_at numeric)`,
      );
      for (const { tag, when, script } of await pending(tx)) {
        await tx.exec(script).catch((error: BatonError) => {
          throw new BatonError(error.code, `Migration "${tag}" failed: ${error.message}`, error);
        });
        await tx.run(`INSERT INTO ${table} (hash, created_at) VALUES ('', ?)`, [when]);
      }
    },
    { rebuild: true, timeout: Number.POSITIVE_INFINITY },
  );
}
