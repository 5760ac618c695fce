package dev.tabbaton.outbox;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sql.Database;
import dev.tabbaton.sql.Queries;
import dev.tabbaton.sql.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An outbox's rows in the app's database. The places of its pending entries have no gaps, as
 * entries join only at the back and leave only at the front. So counting them takes no scan.
 */
final class OutboxStore {
  /** Runs a statement, or with no parameters a script. */
  @FunctionalInterface
  interface Writer {
    Promise<?> write(String sql, @Nullable Value parameters);
  }

  private static final int FORMAT = 1;

  // SQLite and every ORM leave tables with this prefix out of their lists, and none can drop them.
  private static final String HEADS = "sqlite_baton_outboxes";
  private static final String ENTRIES = "sqlite_baton_outbox_entries";

  private static final String CREATE =
      "PRAGMA writable_schema = ON; CREATE TABLE IF NOT EXISTS "
          + HEADS
          + " (name TEXT PRIMARY KEY, format, cursor, stamp, asked DEFAULT 0, done DEFAULT 0, tried DEFAULT 0,"
          + " wanted DEFAULT 1, failures DEFAULT 0, failed_at DEFAULT 0, back_off DEFAULT 0, retry_after DEFAULT 0,"
          + " error) WITHOUT ROWID; CREATE TABLE IF NOT EXISTS "
          + ENTRIES
          + " (outbox, refused, place, key, attempts, error, mutation, UNIQUE (outbox, refused, place));"
          + " PRAGMA writable_schema = OFF";

  // The first parameter of every statement is the outbox's name.
  private static final String PENDING = " FROM " + ENTRIES + " WHERE outbox = ?1 AND refused = 0";
  private static final String REFUSED = " FROM " + ENTRIES + " WHERE outbox = ?1 AND refused = 1";
  private static final String FRONT = "(SELECT min(place)" + PENDING + ")";
  private static final String BACK = "(SELECT coalesce(max(place), 0) + 1" + PENDING + ")";
  private static final String IF_FRONT =
      " WHERE outbox = ?1 AND refused = 0 AND place = " + FRONT + " AND key = ?2";
  private static final String SET = "UPDATE " + HEADS + " SET ";
  private static final String OWN = " WHERE name = ?1";
  private static final String SUCCEEDED =
      "stamp = ?2, failures = 0, back_off = 0, retry_after = 0, error = NULL";

  /**
   * The own row, and then the first ?3 entries whose {@code refused} is ?2. A large mutation that
   * is pending is read only at the front, so that the result stays small.
   */
  private static final String READ =
      "SELECT format, cursor, stamp, asked, done, tried, wanted, failures, failed_at, back_off, retry_after, error,"
          + " coalesce("
          + BACK
          + " - "
          + FRONT
          + ", 0) FROM "
          + HEADS
          + OWN
          + " UNION ALL SELECT * FROM (SELECT NULL, key, iif(?2 OR octet_length(mutation) < 50000 OR place = "
          + FRONT
          + ", mutation, NULL), attempts, error, 0, 0, 0, 0, 0, 0, 0, 0 FROM "
          + ENTRIES
          + " WHERE outbox = ?1 AND refused = ?2 ORDER BY place LIMIT ?3)";

  private static final int MOST_REFUSED = 1_000;

  private final Platform platform;
  private final Values values;
  private final Database db;
  private final String name;

  OutboxStore(Platform platform, Database db, String name) {
    this.platform = platform;
    this.values = platform.values();
    this.db = db;
    this.name = name;
  }

  /** The tables are missing at first, and after the import of a file that never had them. */
  static boolean isMissing(Throwable error) {
    return String.valueOf(error.getMessage()).startsWith("no such table: sqlite_baton_outbox");
  }

  Promise<String> add(Writer tx, String mutation) {
    String key = platform.randomId();
    String sql = "INSERT INTO " + ENTRIES + " VALUES (?1, 0, " + BACK + ", ?2, 0, NULL, ?3)";
    return withTables(tx, () -> tx.write(sql, own().add(key).add(mutation)).map(stored -> key));
  }

  /**
   * Wants a run, with no more back-off. Gives the number of this call of {@code sync}, if it is
   * one.
   */
  Promise<Integer> wake(boolean isSync) {
    String sql =
        "INSERT INTO "
            + HEADS
            + " (name, format, stamp, asked) VALUES (?1, "
            + FORMAT
            + ", ?2, ?3)"
            + " ON CONFLICT DO UPDATE SET asked = asked + ?3, wanted = 1, back_off = 0 RETURNING asked";
    return withTables(
            writerOf(db), () -> run(db, sql, own().add(platform.randomId()).add(isSync ? 1 : 0)))
        .map(result -> number(result.rows().get(0), 0));
  }

  /** With up to so many pending entries. */
  Promise<Head> read(int entries) {
    return run(db, READ, own().add(0).add(entries))
        .recover(
            error ->
                isMissing(error)
                    ? Promise.resolved(new Result(List.of(), List.of(), 0, 0))
                    : Promise.rejected(error))
        .then(
            result -> {
              Head head = headOf(result);
              return head != null
                  ? Promise.resolved(head)
                  : wake(false).then(made -> read(entries));
            });
  }

  /** With the refused entries. It makes the outbox's row whenever there is none. */
  Subscription watch(Consumer<Head> listener, Consumer<Throwable> onError) {
    Runnable make = () -> wake(false).listen(made -> {}, onError);
    return db.watchPacked(
        READ,
        own().add(1).add(MOST_REFUSED),
        packed ->
            Promise.attempt(() -> Promise.ofNullable(headOf(Result.unpack(values, packed).get(0))))
                .listen(
                    head -> {
                      if (head == null) {
                        make.run();
                      } else {
                        listener.accept(head);
                      }
                    },
                    onError),
        error -> {
          if (isMissing(error)) {
            make.run();
          } else {
            onError.accept(error);
          }
        });
  }

  private @Nullable Head headOf(Result result) {
    List<List<@Nullable Object>> rows = result.rows();
    if (rows.isEmpty() || rows.get(0).get(0) == null) {
      return null;
    }
    List<@Nullable Object> row = rows.get(0);
    if (number(row, 0) > FORMAT) {
      throw new BatonException(
          Code.OUTDATED,
          "The outbox \""
              + name
              + "\" was written by a newer release of Tab Baton. Reload this tab.");
    }
    List<QueuedEdit> entries = new ArrayList<>();
    for (int i = 1; i < rows.size() && rows.get(i).get(2) != null; i++) {
      List<@Nullable Object> entry = rows.get(i);
      entries.add(
          new QueuedEdit(
              text(entry, 1),
              text(entry, 2),
              number(entry, 3),
              StoredErrors.decode((String) entry.get(4))));
    }
    return new Head(
        (String) row.get(1),
        text(row, 2),
        number(row, 3),
        number(row, 4),
        number(row, 5),
        number(row, 6) != 0,
        number(row, 7),
        time(row, 8),
        time(row, 9),
        time(row, 10),
        (String) row.get(11),
        number(row, 12),
        entries);
  }

  // What a run writes. Each does nothing to an entry that another tab has dealt with meanwhile.

  /** Takes the entries that the server has accepted off the queue. */
  Promise<Void> acknowledge(List<QueuedEdit> accepted) {
    if (accepted.isEmpty()) {
      return Promise.done();
    }
    return batch(progress(deletions(accepted)))
        // A full database takes only deletions, and these are what makes room in it.
        .recover(
            error ->
                BatonException.is(error, Code.QUOTA)
                    ? batch(deletions(accepted))
                    : Promise.rejected(error));
  }

  private Values.ListValue deletions(List<QueuedEdit> entries) {
    Values.ListValue statements = values.list();
    entries.forEach(
        entry -> statements.add("DELETE FROM " + ENTRIES + IF_FRONT).add(own().add(entry.key())));
    return statements;
  }

  private Values.ListValue progress(Values.ListValue statements) {
    return statements
        .add(SET + SUCCEEDED + ", wanted = 1" + OWN)
        .add(own().add(platform.randomId()));
  }

  Promise<Void> setAside(QueuedEdit entry, Throwable why) {
    String sql =
        "UPDATE "
            + ENTRIES
            + " SET refused = 1, place = (SELECT coalesce(max(place), 0) + 1"
            + REFUSED
            + "), attempts = attempts + 1, error = ?3"
            + IF_FRONT;
    return batch(
        progress(values.list().add(sql).add(own().add(entry.key()).add(StoredErrors.encode(why)))));
  }

  /**
   * Notes that a try which began at {@code head} has failed, unless a later one has. A call of
   * {@code sync} since then still gets a try of its own.
   *
   * @param entry null for a pull
   * @param again false if only another edit or {@code sync} should lead to another try
   */
  Promise<Void> noteFailure(
      Head head,
      @Nullable QueuedEdit entry,
      Throwable why,
      boolean again,
      double backOff,
      double retryAfter) {
    String error = StoredErrors.encode(why);
    Values.ListValue statements = values.list();
    if (entry != null) {
      statements
          .add("UPDATE " + ENTRIES + " SET attempts = attempts + 1, error = ?3" + IF_FRONT)
          .add(own().add(entry.key()).add(error));
    }
    return batch(
        statements
            .add(
                SET
                    + "tried = max(tried, ?2), failures = failures + 1, error = ?3, failed_at = ?4,"
                    + " back_off = iif(asked > ?2, 0, ?5), retry_after = ?6, wanted = ?7 OR asked > ?2"
                    + OWN
                    + " AND failed_at = ?8")
            .add(
                own()
                    .add(head.asked())
                    .add(error)
                    .add(Math.floor(platform.clock().wallTime()))
                    .add(Math.ceil(backOff))
                    .add(Math.ceil(retryAfter))
                    .add(again ? 1 : 0)
                    .add(head.failedAt())));
  }

  /**
   * Commits a page that was fetched at {@code head}, unless anything has been edited or pulled
   * since.
   */
  Promise<Void> commit(Head head, OutboxOptions.Page page) {
    return unlessGone(
        db.transaction(
            tx ->
                advance(tx, head, page.cursor(), page.more())
                    .then(
                        result ->
                            result.changes() == 0
                                ? Promise.done()
                                : page.apply().apply(tx).toVoid())));
  }

  /** Ends a run that has nothing to pull. */
  Promise<Void> finish(Head head) {
    return unlessGone(advance(db, head, head.cursor(), false).toVoid());
  }

  private Promise<Result> advance(Queries on, Head head, @Nullable String cursor, boolean more) {
    String sql =
        SET
            + SUCCEEDED
            + ", cursor = ?4, done = max(done, ?5), tried = max(tried, ?5), wanted = ?6 OR asked > ?5"
            + OWN
            + " AND stamp = ?3 AND "
            + FRONT
            + " IS NULL";
    return run(
        on,
        sql,
        own()
            .add(platform.randomId())
            .add(head.stamp())
            .add(cursor)
            .add(more ? 0 : head.asked())
            .add(more ? 1 : 0));
  }

  // What the app does with a refused entry.

  Promise<Void> retry(String key) {
    String sql =
        "UPDATE "
            + ENTRIES
            + " SET refused = 0, place = "
            + BACK
            + " WHERE outbox = ?1 AND refused = 1 AND key = ?2";
    return unlessGone(run(db, sql, own().add(key)).toVoid());
  }

  Promise<Void> discard(String key, BiFunction<Queries, String, Promise<?>> undo) {
    return unlessGone(
        db.transaction(
            tx ->
                run(tx, "DELETE" + REFUSED + " AND key = ?2 RETURNING mutation", own().add(key))
                    .then(
                        deleted ->
                            deleted.rows().isEmpty()
                                ? refuseIfPending(tx, key)
                                : run(tx, SET + "stamp = ?2" + OWN, own().add(platform.randomId()))
                                    .then(
                                        stamped ->
                                            undo.apply(tx, text(deleted.rows().get(0), 0))
                                                .toVoid()))));
  }

  private Promise<Void> refuseIfPending(Queries tx, String key) {
    String message =
        "That entry is pending, so the server may have it. Only a refused one can be discarded.";
    return run(tx, "SELECT 1" + PENDING + " AND key = ?2", own().add(key))
        .then(
            found ->
                found.rows().isEmpty()
                    ? Promise.done()
                    : Promise.rejected(new BatonException(Code.MISUSE, message, Applied.NO, null)));
  }

  // These keep to Queries.send, which is all that the npm package ships of that interface.

  Writer writerOf(Queries on) {
    return (sql, parameters) ->
        parameters == null
            ? on.send(Op.EXEC, values.string(sql), values.nothing(), on.usualWait())
            : run(on, sql, parameters);
  }

  private Promise<Result> run(Queries on, String sql, Value parameters) {
    return on.send(Op.VALUES, values.string(sql), parameters, on.usualWait())
        .map(packed -> Result.unpack(values, packed.asBytes()).get(0));
  }

  private Promise<Void> batch(Value statements) {
    return unlessGone(db.send(Op.BATCH, statements, values.nothing(), db.usualWait()).toVoid());
  }

  /** An import has taken away what the work was about, so there is nothing left to do. */
  private static Promise<Void> unlessGone(Promise<Void> work) {
    return work.recover(error -> isMissing(error) ? Promise.done() : Promise.rejected(error));
  }

  private static <T> Promise<T> withTables(Writer on, Supplier<Promise<T>> work) {
    return work.get()
        .recover(
            error ->
                isMissing(error)
                    ? on.write(CREATE, null).then(made -> withTables(on, work))
                    : Promise.rejected(error));
  }

  private Values.ListValue own() {
    return values.list().add(name);
  }

  private static String text(List<@Nullable Object> row, int column) {
    return (String) Objects.requireNonNull(row.get(column));
  }

  private static double time(List<@Nullable Object> row, int column) {
    return (double) (long) (Long) Objects.requireNonNull(row.get(column));
  }

  private static int number(List<@Nullable Object> row, int column) {
    return (int) time(row, column);
  }
}
