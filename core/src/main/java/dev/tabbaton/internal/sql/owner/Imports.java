package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Checks a staged file, and makes it fit to take the live database's place. */
final class Imports {
  private static final String MAGIC = "SQLite format 3\0";

  private Imports() {}

  /** Gives the size of the main file, which then stands alone. */
  static Promise<Long> prepare(
      Platform platform,
      Store store,
      Call call,
      OpenDatabase db,
      OwnerContext owner,
      Copier copier,
      Utf16File.Opener opener) {
    BooleanSupplier late =
        () -> {
          owner.beat(db.clock.now());
          return db.clock.now() > call.deadline();
        };
    return Promise.attempt(
            () -> {
              checkHeader(store, db.values);
              return Utf16File.convert(platform, owner, store, copier, opener, late);
            })
        .then(
            converted -> {
              Sqlite staged = opener.open(store, db.values.list());
              return Promise.attempt(() -> Soundness.check(staged, call.deadline()))
                  .map(sound -> adopt(staged, call, db, platform.randomId()))
                  .always(staged.connection::close);
            })
        .map(adopted -> store.main().size())
        .recover(
            error ->
                Promise.rejected(
                    error instanceof SqlException || error instanceof BatonException
                        ? SqlErrors.reworded(
                            SqlErrors.of((RuntimeException) error), "Nothing was imported: ", "")
                        : error));
  }

  private static boolean adopt(Sqlite staged, Call call, OpenDatabase db, String era) {
    Caller importer = Caller.of(call.session());
    if (importer.migrations != Op.NONE && staged.version() > importer.migrations) {
      throw new BatonException(
          Code.OUTDATED,
          "the file is at version "
              + staged.version()
              + " (its user_version), and this tab has only "
              + importer.migrations
              + " migrations.");
    }
    Receipts.removeFrom(staged);
    requoteStrings(staged);
    Receipts receipts = new Receipts(staged, db.values, db.clock);
    staged.begin();
    Outboxes.restart(staged, era);
    db.receipts.copyTo(receipts);
    receipts.store(importer, List.of(new Outcome(call.sequence(), Outcome.NOTHING, null)), true);
    staged.commit();
    staged.checkpoint();
    return true;
  }

  /** SQLite takes an empty file for a new database, and fills a cut-off last page with zeros. */
  private static void checkHeader(Store store, Values values) {
    byte[] header = new byte[100];
    if (store.main().read(header, 0, header.length, 0) < header.length
        || !values.decode(header, 0, MAGIC.length()).equals(MAGIC)) {
      throw new SqlException("SQLITE_NOTADB", "the file is not a SQLite database.", null);
    }
    int pageSize = (header[16] & 0xFF) << 8 | (header[17] & 1) << 16;
    if (pageSize == 0 || store.main().size() % pageSize != 0) {
      throw new SqlException("SQLITE_CORRUPT", "the file is cut off or damaged.", null);
    }
  }

  /**
   * Most builds of SQLite take "text" for a string if there is no such column, and ours does not.
   * Whenever a column is renamed, SQLite gives all such strings in the schema single quotes.
   */
  private static void requoteStrings(Sqlite staged) {
    if (staged.number("SELECT count(*) FROM sqlite_schema WHERE instr(sql, '\"')") > 0) {
      staged.connection.allowDoubleQuotedStrings();
      // With this, a view or trigger that cannot be compiled here is left as it is.
      staged.once("PRAGMA writable_schema = ON");
      staged.once("CREATE TABLE tab_baton_quotes (a)");
      staged.once("ALTER TABLE tab_baton_quotes RENAME a TO b");
      staged.once("DROP TABLE tab_baton_quotes");
      staged.once("PRAGMA writable_schema = RESET");
    }
  }
}
