// Tells from Drizzle's table of migrations which entries have run. A row is an entry's `when`, the hash of its script
// if the migrator took one, and its tag if the table is that of Drizzle 1.0.

/** An entry, or a row of the table. */
export interface Stamp {
  tag: string | null;
  when: number;
  hash: string;
}

/** From the surest sign that a row is an entry's to the least sure. */
const SIGNS: ((row: Stamp, entry: Stamp) => boolean)[] = [
  (row, entry) => row.tag === entry.tag,
  (row, entry) => row.when === entry.when && row.hash === entry.hash,
  (row, entry) => row.when === entry.when,
  // The entry's `when` was edited.
  (row, entry) => row.hash === entry.hash,
  // The row is from a journal that `drizzle-kit up` has turned into folders, whose names keep whole seconds.
  (row, entry) => row.when - (row.when % 1000) === entry.when,
];

/** As Drizzle's migrator for Node takes it. */
export async function hashOf(script: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(script));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The row of each entry that has one. A row answers for one entry only: the first that fits, as migrators go in order. */
function pair<Entry extends Stamp>(entries: readonly Entry[], rows: readonly Stamp[]) {
  const recorded = new Map<Entry, Stamp>();
  let strays = rows;
  for (const fits of SIGNS) {
    strays = strays.filter((row) => {
      const entry = entries.find((each) => !recorded.has(each) && fits(row, each));
      if (entry) recorded.set(entry, row);
      return !entry;
    });
  }
  return { recorded, strays };
}

/** The entries that have not run. */
export function unrecorded<Entry extends Stamp>(entries: readonly Entry[], rows: readonly Stamp[]): Entry[] {
  const { recorded, strays } = pair(entries, rows);
  // Rows that fit no entry are of scripts that were squashed, and the journal then starts with what replaced them.
  const start = entries.findIndex((entry) => recorded.has(entry) || strays.every((row) => row.when < entry.when));
  return start < 0 ? [] : entries.slice(start).filter((entry) => !recorded.has(entry));
}

/** The entries that ran with another script. Line ends do not count, since Git changes them between systems. */
export async function edited<Entry extends Stamp & { script: string }>(
  entries: readonly Entry[],
  rows: readonly Stamp[],
): Promise<Entry[]> {
  const found: Entry[] = [];
  for (const [entry, { hash }] of pair(entries, rows).recorded) {
    if (hash === entry.hash || !/^[0-9a-f]{64}$/.test(hash)) continue;
    const variants = await Promise.all(['\n', '\r\n'].map((end) => hashOf(entry.script.replace(/\r?\n/g, end))));
    if (!variants.includes(hash)) found.push(entry);
  }
  return found;
}
