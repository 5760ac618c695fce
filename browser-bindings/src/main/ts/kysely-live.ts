import type { Compilable, KyselyPlugin } from 'kysely';
import { misuse } from './errors.js';
import { suppliedRows } from './kysely-connection.js';
import { type LiveQuery, liveQuery } from './live-query.js';
import { sameValue } from './same-value.js';

interface Runnable<Row> {
  withPlugin?(plugin: KyselyPlugin): { execute(): Promise<Row[]> };
}

/** Only running a query applies its plugins, so it is run, and the connection is handed these rows to answer with. */
async function throughPlugins<Row>(query: Runnable<Row>, rows: object[]): Promise<Row[]> {
  if (!query.withPlugin) return rows as Row[];
  const supply: KyselyPlugin = {
    transformQuery({ node }) {
      const own = { ...node };
      // A plugin may change the rows that it is given.
      suppliedRows.set(
        own,
        rows.map((row) => ({ ...row })),
      );
      return own;
    },
    transformResult: async ({ result }) => result,
  };
  return query.withPlugin(supply).execute();
}

function decoderOf<Row>(query: Runnable<Row>): (rows: object[]) => Promise<Row[]> {
  const decoded = new WeakMap<object, Row>();
  return async (rows) => {
    const result = await throughPlugins(query, rows);
    // A plugin may also drop or join rows, so an old one is kept only if it is equal.
    return result.map((row, i) => {
      const raw = rows[i] ?? {};
      if (!sameValue(decoded.get(raw), row)) decoded.set(raw, row);
      return decoded.get(raw) as Row;
    });
  };
}

/** For `watch` and the hooks. The rows have the type and the values that `execute()` gives, plugins included. */
export function live<Row>(query: Compilable<Row>): LiveQuery<Row[]> {
  if (typeof query?.compile !== 'function') {
    throw misuse('live takes a Kysely query that has not been run. Leave out "await" and "execute()".');
  }
  const { sql, parameters } = query.compile();
  return liveQuery({ sql, params: parameters, shape: '' }, false, () => decoderOf(query as Runnable<Row>));
}
