// The shipped worker, wasm and broker are served as they are, and found with no option.
export const meta = {
  suites: ['sql', 'slowdisk', 'failover', 'switching'],
  assets: ['sqlite-worker.js', 'sqlite3.js', 'sqlite3.wasm', 'broker.js'].map((file) => `../../dist/${file}`),
};

export async function open({ onLeader }) {
  const db = (await import('tab-baton/sqlite')).openDatabase('bench');
  db.subscribe(() => db.status === 'owner' && onLeader());
  return { db, query: (sql, params) => db.values(sql, params) };
}
