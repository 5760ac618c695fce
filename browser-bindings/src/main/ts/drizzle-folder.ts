// Reads what drizzle-kit generates. Before 1.0 that is scripts and a journal, and since then a folder for each script.
import { checkObject, mustBe } from './checks.js';
import { misuse } from './errors.js';

interface Journal {
  entries: readonly { idx: number; when: number; tag: string }[];
}

/** drizzle-kit's `migrations.js` for Expo has this shape too. */
export interface DrizzleFolder {
  /** The text of each file, under its path. A script may also be under its tag (`0000_init`), or under `m0000`. */
  migrations: Record<string, unknown>;
  /** `meta/_journal.json`, unless it is among the files. drizzle-kit 1.0 writes none. */
  journal?: Journal;
}

export interface Script {
  tag: string;
  when: number;
  script: string;
}

function checked(tag: string, when: number, script: unknown): Script {
  if (typeof script !== 'string') throw mustBe(`The migration "${tag}"`, 'a string of SQL', script);
  return { tag, when, script };
}

function fromFolders(files: DrizzleFolder['migrations']): Script[] {
  const scripts: Script[] = [];
  for (const [path, script] of Object.entries(files)) {
    const tag = /([^/]+)\/migration\.sql$/.exec(path)?.[1] ?? (/\/|\.sql$/.test(path) ? undefined : path);
    if (tag === undefined) continue;
    // The name starts with its time in UTC, as in 20260131235959_init.
    const [, year, month, day, hour, minute, second] = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)/.exec(tag) ?? [];
    const when = Date.UTC(Number(year), Number(month) - 1, Number(day), Number(hour), Number(minute), Number(second));
    if (Number.isNaN(when)) {
      throw misuse(
        `The migration "${tag}" needs a journal, or a name that starts with its time, as in 20260131235959_init.`,
      );
    }
    scripts.push(checked(tag, when, script));
  }
  if (scripts.length === 0) {
    throw misuse(
      '"migrations" has neither a _journal.json nor a <name>/migration.sql. Check the path and the pattern that load it.',
    );
  }
  return scripts.sort((a, b) => (a.tag < b.tag ? -1 : 1));
}

/** The scripts in the order that they run in. */
export function readFolder(folder: DrizzleFolder): { scripts: Script[]; hasJournal: boolean } {
  checkObject(folder?.migrations, '"migrations"');
  const files = folder.migrations;
  const file = (name: string) => Object.entries(files).find(([path]) => `/${path}`.endsWith(`/${name}`))?.[1];
  const found = folder.journal ?? file('_journal.json');
  if (found === undefined) return { scripts: fromFolders(files), hasJournal: false };
  const journal: Journal | null = typeof found === 'string' ? JSON.parse(found) : found;
  if (!journal?.entries) throw mustBe('The journal', 'the text or the value of _journal.json', found);
  const scripts = journal.entries.map(({ idx, tag, when }) =>
    checked(tag, when, file(`${tag}.sql`) ?? files[tag] ?? files[`m${String(idx).padStart(4, '0')}`]),
  );
  return { scripts, hasJournal: true };
}
