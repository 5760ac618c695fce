import type { Queries } from './queries.js';
import type { Database, TransactionOptions } from './sqlite.js';

/** A transaction that ends with a call, for ORMs that begin and commit in separate steps. */
export interface HeldTransaction {
  readonly queries: Queries;
  commit(): Promise<void>;
  /** Never rejects, since the transaction may be over already. */
  rollback(): Promise<void>;
}

export function holdTransaction(db: Database, options?: TransactionOptions): Promise<HeldTransaction> {
  return new Promise((began, failed) => {
    const ended: Promise<void> = db.transaction(
      (queries) =>
        new Promise<void>((commit, rollback) =>
          began({
            queries,
            commit() {
              commit();
              return ended;
            },
            rollback() {
              rollback(new Error('The transaction was rolled back.'));
              return ended.catch(() => {});
            },
          }),
        ),
      options,
    );
    ended.catch(failed);
  });
}

/** A transaction within one that is open. They must end in the reverse of the order they began in. */
export async function holdSavepoint(queries: Queries): Promise<HeldTransaction> {
  await queries.run('SAVEPOINT tab_baton_nested');
  return {
    queries,
    commit: () => queries.exec('RELEASE tab_baton_nested'),
    // If this fails, the owner has rolled back the whole transaction, and its commit will say why.
    rollback: () => queries.exec('ROLLBACK TO tab_baton_nested; RELEASE tab_baton_nested').catch(() => {}),
  };
}
