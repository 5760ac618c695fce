package dev.tabbaton.outbox;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.internal.sql.wire.OutboxTables;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sql.Database;
import dev.tabbaton.sql.Queries;
import dev.tabbaton.sql.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An outbox's rows in the app's database. The places of its pending entries have no gaps, as
 * entries join only at the back and leave only at the front. So counting them takes no scan.
 */
final class OutboxStore {
  private static final int FORMAT = 1;

  private static final String HEADS = OutboxTables.HEADS;
  private static final String ENTRIES = OutboxTables.ENTRIES;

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

  private static final String HEAD =
      "SELECT format, cursor, stamp, asked, done, tried, wanted, failures, failed_at,"
          // A pull that keeps failing must not hold up a new edit.
          + " iif(failed_push OR "
          + FRONT
          + " IS NULL, back_off, 0), retry_after, error,"
          + " coalesce("
          + BACK
          + " - "
          + FRONT
          + ", 0), era FROM "
          + HEADS
          + OWN
          + " UNION ALL SELECT *, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM (SELECT NULL, key, ";

  /**
   * The own row, and then the first ?2 pending entries. A large mutation is read only at the front,
   * so that the result stays small.
   */
  private static final String READ =
      HEAD
          + "attempts, iif(octet_length(mutation) < 50000 OR place = "
          + FRONT
          + ", mutation, NULL), error"
          + PENDING
          + " ORDER BY place LIMIT ?2)";

  /** The same with refused entries, each with only its place. It runs again at every change. */
  private static final String WATCH =
      HEAD + "attempts, place, 0" + REFUSED + " ORDER BY place LIMIT 1000)";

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
  private static boolean isMissing(Throwable error) {
    return String.valueOf(error.getMessage()).startsWith("no such table: sqlite_baton_outbox");
  }

  Promise<String> add(BiFunction<String, Value, Promise<?>> tx, String mutation) {
    String key = platform.randomId();
    String sql = "INSERT INTO " + ENTRIES + " VALUES (?1, 0, " + BACK + ", ?2, 0, NULL, ?3)";
    return tx.apply(sql, own().add(key).add(mutation)).map(stored -> key);
  }

  /** One call of {@code sync}. Its number means nothing in another era. */
  record Ask(String era, int number) {}

  /** Wants a run, with no more back-off. */
  Promise<Ask> wake(boolean isSync) {
    String sql =
        "INSERT INTO "
            + HEADS
            + " (name, format, era, stamp, asked) VALUES (?1, "
            + FORMAT
            + ", ?2, ?2, ?3)"
            + " ON CONFLICT DO UPDATE SET asked = asked + ?3, wanted = 1, back_off = 0 RETURNING era, asked";
    return run(db, sql, own().add(platform.randomId()).add(isSync ? 1 : 0))
        .map(result -> new Ask(text(result.rows().get(0), 0), number(result.rows().get(0), 1)));
  }

  /** With up to so many pending entries. */
  Promise<Head> read(int most) {
    return rows(READ, own().add(most))
        .then(
            rows -> {
              if (!hasHead(rows)) {
                return wake(false).then(made -> read(most));
              }
              List<QueuedEdit> entries = new ArrayList<>();
              for (int i = 1; i < rows.size() && rows.get(i).get(3) != null; i++) {
                entries.add(entryOf(rows.get(i)));
              }
              return Promise.resolved(headOf(rows.get(0), entries));
            });
  }

  /** With the oldest 1,000 refused entries. It makes the outbox's row whenever there is none. */
  Subscription watch(Consumer<Head> listener, Consumer<Throwable> onError) {
    Watcher watcher = new Watcher(listener, onError);
    return db.watchPacked(
        WATCH,
        own(),
        packed -> watcher.take(Result.unpack(values, packed).get(0).rows()),
        error -> {
          if (isMissing(error)) {
            watcher.take(List.of());
          } else {
            onError.accept(error);
          }
        });
  }

  /**
   * Reads each refused entry once, and shows a result of the watch when it has all of that one's.
   */
  private final class Watcher {
    private final Consumer<Head> listener;
    private final Consumer<Throwable> onError;
    private Map<String, QueuedEdit> known = new HashMap<>();
    private List<List<@Nullable Object>> latest = List.of();
    private boolean reading;

    Watcher(Consumer<Head> listener, Consumer<Throwable> onError) {
      this.listener = listener;
      this.onError = onError;
    }

    void take(List<List<@Nullable Object>> rows) {
      latest = rows;
      if (!reading) {
        Promise.attempt(() -> show(true)).listen(shown -> {}, onError);
      }
    }

    private Promise<Void> show(boolean mayRead) {
      List<List<@Nullable Object>> rows = latest;
      if (!hasHead(rows)) {
        return wake(false).toVoid();
      }
      List<QueuedEdit> entries = new ArrayList<>();
      for (int i = 1; i < rows.size(); i++) {
        QueuedEdit entry = known.get(text(rows.get(i), 1));
        if (entry == null || entry.attempts() != number(rows.get(i), 2)) {
          // If a read has not found it, it has gone, and the watch will say so.
          return mayRead
              ? readFrom(number(rows.get(i), 3), rows.size() - i).then(read -> show(latest != rows))
              : Promise.done();
        }
        entries.add(entry);
      }
      known = new HashMap<>();
      entries.forEach(entry -> known.put(entry.key(), entry));
      listener.accept(headOf(rows.get(0), entries));
      return Promise.done();
    }

    private Promise<Void> readFrom(int place, int count) {
      reading = true;
      String sql =
          "SELECT NULL, key, attempts, mutation, error"
              + REFUSED
              + " AND place >= ?2 ORDER BY place LIMIT ?3";
      return rows(sql, own().add(place).add(count))
          .always(() -> reading = false)
          .then(
              found -> {
                found.forEach(row -> known.put(text(row, 1), entryOf(row)));
                return Promise.done();
              });
    }
  }

  private static boolean hasHead(List<List<@Nullable Object>> rows) {
    return !rows.isEmpty() && rows.get(0).get(0) != null;
  }

  private static QueuedEdit entryOf(List<@Nullable Object> row) {
    return new QueuedEdit(
        text(row, 1), text(row, 3), number(row, 2), StoredErrors.decode((String) row.get(4)));
  }

  private Head headOf(List<@Nullable Object> row, List<QueuedEdit> entries) {
    if (number(row, 0) > FORMAT) {
      throw new BatonException(
          Code.OUTDATED,
          "The outbox \""
              + name
              + "\" was written by a newer release of Tab Baton. Reload this tab.");
    }
    return new Head(
        text(row, 13),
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
                    + "tried = max(tried, ?2), failures = failures + 1, error = ?3, failed_at = ?4, failed_push = ?9,"
                    + " back_off = iif(asked > ?2, 0, ?5), retry_after = ?6, wanted = ?7 OR asked > ?2"
                    + OWN
                    + " AND failed_at = ?8 AND era = ?10")
            .add(
                own()
                    .add(head.asked())
                    .add(error)
                    .add(Math.floor(platform.clock().wallTime()))
                    .add(Math.ceil(backOff))
                    .add(Math.ceil(retryAfter))
                    .add(again ? 1 : 0)
                    .add(head.failedAt())
                    .add(entry == null ? 0 : 1)
                    .add(head.era())));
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

  Promise<Result> run(Queries on, String sql, Value parameters) {
    return on.send(Op.VALUES, values.string(sql), parameters, on.usualWait())
        .map(packed -> Result.unpack(values, packed.asBytes()).get(0));
  }

  private Promise<List<List<@Nullable Object>>> rows(String sql, Value parameters) {
    return run(db, sql, parameters)
        .map(Result::rows)
        .recover(error -> isMissing(error) ? Promise.resolved(List.of()) : Promise.rejected(error));
  }

  private Promise<Void> batch(Value statements) {
    return unlessGone(db.send(Op.BATCH, statements, values.nothing(), db.usualWait()).toVoid());
  }

  /** An import has taken away what the work was about, so there is nothing left to do. */
  private static Promise<Void> unlessGone(Promise<Void> work) {
    return work.recover(error -> isMissing(error) ? Promise.done() : Promise.rejected(error));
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
