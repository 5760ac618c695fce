import {
  type DatabaseIntrospector,
  type Dialect,
  type DialectAdapter,
  type Driver,
  type Kysely,
  type QueryCompiler,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { checkDatabase } from './checks.js';
import { BatonConnection } from './kysely-connection.js';
import type { Database, Queries } from './sqlite.js';

export { live } from './kysely-live.js';

/**
 * The migration lock is a transaction of its own, with foreign keys off until its commit checks them. Unlike a
 * Web Lock, it is taken from a tab that is frozen while it migrates.
 */
class BatonAdapter extends SqliteAdapter {
  get supportsMultipleConnections(): boolean {
    return true;
  }

  override get supportsTransactionalDdl(): boolean {
    return true;
  }

  override acquireMigrationLock(db: Kysely<unknown>): Promise<void> {
    return db.getExecutor().provideConnection((connection) => (connection as BatonConnection).beginMigration());
  }

  override releaseMigrationLock(db: Kysely<unknown>): Promise<void> {
    return db.getExecutor().provideConnection((connection) => (connection as BatonConnection).endMigration());
  }
}

function savepointCommand(verb: string) {
  return async (connection: BatonConnection, name: string) => {
    await connection.queries.run(`${verb} "${name.replaceAll('"', '""')}"`);
  };
}

/** `new Kysely({ dialect: new BatonDialect(db) })`. Destroying the Kysely closes `db`. */
export class BatonDialect implements Dialect {
  /** Not a `#` field, which cannot be read through a proxy such as Vue's. */
  private readonly db: Database | Queries;

  /** It also takes a transaction that is open already, such as that of an outbox's `apply`. */
  constructor(db: Database | Queries) {
    checkDatabase(db);
    this.db = db;
  }

  createDriver(): Driver {
    return {
      init: async () => {},
      acquireConnection: async () => new BatonConnection(this.db),
      releaseConnection: async () => {},
      beginTransaction: (connection: BatonConnection) => connection.begin(),
      commitTransaction: (connection: BatonConnection) => connection.commit(),
      rollbackTransaction: (connection: BatonConnection) => connection.rollback(),
      savepoint: savepointCommand('SAVEPOINT'),
      rollbackToSavepoint: savepointCommand('ROLLBACK TO'),
      releaseSavepoint: savepointCommand('RELEASE'),
      destroy: async () => (this.db as Partial<Database>).close?.(),
    };
  }

  createQueryCompiler(): QueryCompiler {
    return new SqliteQueryCompiler();
  }

  createAdapter(): DialectAdapter {
    return new BatonAdapter();
  }

  createIntrospector(db: Kysely<unknown>): DatabaseIntrospector {
    return new SqliteIntrospector(db);
  }
}
