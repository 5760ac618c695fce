// Tells from Drizzle's table of migrations which entries of a journal have run. The table has no tags: a row is an
// entry's `when`, and the hash of its script if the migrator took one.

/** A journal's entry, or a row of the table. */
export interface Stamp {
  when: number;
  hash: string;
}

/** From the surest sign that a row is an entry's to the least sure. The last finds an entry whose `when` was edited. */
const SIGNS: ((row: Stamp, entry: Stamp) => boolean)[] = [
  (row, entry) => row.when === entry.when && row.hash === entry.hash,
  (row, entry) => row.when === entry.when,
  (row, entry) => row.hash === entry.hash,
];

/** As Drizzle's migrator for Node takes it. */
export async function hashOf(script: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(script));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The entries that have not run. A row answers for one entry only: the first that fits, as migrators go in order. */
export function unrecorded<Entry extends Stamp>(entries: readonly Entry[], rows: readonly Stamp[]): Entry[] {
  const recorded = new Set<Entry>();
  let strays = rows;
  for (const fits of SIGNS) {
    strays = strays.filter((row) => {
      const entry = entries.find((each) => !recorded.has(each) && fits(row, each));
      if (entry) recorded.add(entry);
      return !entry;
    });
  }
  // Rows that fit no entry are of scripts that were squashed, and the journal then starts with what replaced them.
  const start = entries.findIndex((entry) => recorded.has(entry) || strays.every((row) => row.when < entry.when));
  return start < 0 ? [] : entries.slice(start).filter((entry) => !recorded.has(entry));
}
