import { sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { Kysely } from 'kysely';
import { drizzle } from 'tab-baton/drizzle';
import { BatonDialect } from 'tab-baton/kysely';
import { openDatabase } from 'tab-baton/sqlite';

const db = openDatabase('notes');

new Kysely<{ notes: { text: string } }>({ dialect: new BatonDialect(db) });
// @ts-expect-error
new BatonDialect('notes');

const notes = sqliteTable('notes', { text: text().notNull() });
const orm = drizzle(db, { schema: { notes } });
(await orm.query.notes.findMany()) satisfies { text: string }[];
// @ts-expect-error
orm.query.drafts;
