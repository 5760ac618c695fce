package dev.tabbaton.emulator.internal;

import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.platform.PlatformException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and changes tables in place, tells the trace, and remembers how to undo each change. */
public final class IdbTransaction {
  /** What it may do, and whether its commit is flushed. */
  public enum Mode {
    READ_ONLY,
    RELAXED,
    STRICT
  }

  /** The trace shows this many of the records that one read finds. */
  private static final int SHOWN = 3;

  private static final String CONSTRAINT = "ConstraintError";
  private static final long LAST_KEY = 1L << 53;

  public final IdbConnection connection;
  double committedAt;
  private final World world;
  private final Mode mode;
  private final List<IdbTable> scope;
  private final boolean writes;
  private final ArrayDeque<Runnable> undo = new ArrayDeque<>();
  private @Nullable Runnable onStart;
  private long growth;
  private boolean committed;
  private boolean aborted;

  public IdbTransaction(
      IdbConnection connection, List<IdbTable> scope, Mode mode, @Nullable Runnable onStart) {
    this.world = connection.database.world;
    this.mode = mode;
    this.connection = connection;
    this.scope = scope;
    this.writes = mode != Mode.READ_ONLY;
    this.onStart = onStart;
  }

  boolean excludes(IdbTransaction other) {
    return (writes || other.writes) && !Collections.disjoint(scope, other.scope);
  }

  boolean isCommitted() {
    return committed;
  }

  void startOnce() {
    if (onStart != null) {
      connection.tasks.post(onStart);
      onStart = null;
    }
  }

  /** Up to {@code limit} entries from one position up to, but without, another. */
  public List<IdbTable.Entry> read(
      IdbTable table, String from, String to, boolean backwards, long limit) {
    NavigableMap<String, IdbTable.Entry> range = table.range(from, to);
    List<IdbTable.Entry> found = new ArrayList<>();
    for (IdbTable.Entry entry : (backwards ? range.descendingMap() : range).values()) {
      if (found.size() == limit) {
        break;
      }
      found.add(entry);
    }
    world
        .trace()
        .addRead(
            connection.context,
            () ->
                "reads "
                    + nameOf(table)
                    + (found.isEmpty()
                        ? IdbKeys.showRange(from, to) + " and finds nothing"
                        : show(found)));
    return found;
  }

  public int count(IdbTable table, String from, String to) {
    int count = table.range(from, to).size();
    world
        .trace()
        .addRead(
            connection.context,
            () -> "counts " + count + " in " + nameOf(table) + IdbKeys.showRange(from, to));
    return count;
  }

  /** {@code listings} has the record's keys in each index. A refused record changes nothing. */
  public void put(
      IdbTable store,
      String key,
      IdbTable.Stored value,
      boolean overwrite,
      Map<IdbTable, List<String>> listings) {
    if (!overwrite && !store.entriesOf(key).isEmpty()) {
      throw new PlatformException(CONSTRAINT, "\"" + store.name + "\" already has this key.");
    }
    listings.forEach((index, keys) -> checkUnique(index, key, keys));
    erase(store, key, key + IdbKeys.ABOVE);
    add(store, new IdbTable.Entry(key, key, value));
    growth += value.size();
    listings.forEach((index, keys) -> list(index, key, value, keys));
    trace(() -> "writes " + nameOf(store) + "[" + IdbKeys.show(key) + "] = " + value);
  }

  public void list(IdbTable index, String primaryKey, IdbTable.Stored value, List<String> keys) {
    checkUnique(index, primaryKey, keys);
    keys.forEach(key -> add(index, new IdbTable.Entry(key, primaryKey, value)));
  }

  public void delete(IdbTable store, String from, String to) {
    erase(store, from, to);
    String range = IdbKeys.showRange(from, to);
    trace(() -> (range.isEmpty() ? "clears " : "deletes ") + nameOf(store) + range);
  }

  private void erase(IdbTable store, String from, String to) {
    for (IdbTable.Entry entry : List.copyOf(store.range(from, to).values())) {
      remove(store, entry);
      growth -= entry.value().size();
      store.indexes.forEach(
          index -> index.entriesOf(entry.key()).forEach(each -> remove(index, each)));
    }
  }

  public double generateKey(IdbTable store) {
    if (store.lastKey >= LAST_KEY) {
      throw new PlatformException(CONSTRAINT, "\"" + store.name + "\" has run out of keys.");
    }
    return (double) (store.lastKey + 1);
  }

  public void noteKey(IdbTable store, double key) {
    long before = store.lastKey;
    change(
        () -> store.lastKey = Math.max(before, Math.min((long) key, LAST_KEY)),
        () -> store.lastKey = before);
  }

  /** Adds an index to {@code store}, or a store if that is null. */
  public IdbTable create(@Nullable IdbTable store, IdbTable table) {
    List<IdbTable> among = store == null ? connection.database.stores : store.indexes;
    table.store = store;
    change(() -> among.add(table), () -> among.remove(table));
    return table;
  }

  public void drop(List<IdbTable> among, IdbTable table) {
    change(() -> among.remove(table), () -> among.add(table));
  }

  public void dropStore(IdbTable store) {
    drop(connection.database.stores, store);
    growth -= store.size();
  }

  public void rename(IdbTable table, String name) {
    String before = table.name;
    change(() -> table.name = name, () -> table.name = before);
  }

  /** Springs any trap that is set before a commit, which is told {@code subject}. */
  public void reachCommit(String subject) {
    if (writes) {
      world.reach(Point.RECORD, connection.context, subject, null);
    }
  }

  public void commit(String subject) {
    change(() -> world.disk().charge(growth), () -> world.disk().refund(growth));
    committed = true;
    if (writes) {
      committedAt = world.scheduler().now();
      connection.database.committed(this, mode == Mode.STRICT);
      trace(() -> "commits to IndexedDB \"" + connection.database.name + "\"");
      world.reach(Point.RECORDED, connection.context, subject, null);
    }
  }

  public void abort() {
    if (!committed && !aborted) {
      aborted = true;
      if (!undo.isEmpty()) {
        trace(() -> "rolls back its writes to IndexedDB \"" + connection.database.name + "\"");
      }
      lose();
    }
  }

  void lose() {
    while (!undo.isEmpty()) {
      undo.pop().run();
    }
  }

  private void trace(Supplier<String> text) {
    world.trace().add(connection.context, Trace.Kind.STORAGE, text);
  }

  private String nameOf(IdbTable table) {
    return (table.store == null ? connection.database.name : nameOf(table.store))
        + "."
        + table.name;
  }

  private static String show(List<IdbTable.Entry> found) {
    return found.stream()
        .limit(SHOWN)
        .map(entry -> "[" + IdbKeys.show(entry.key()) + "] = " + entry.value())
        .collect(
            Collectors.joining(
                ", ", "", found.size() > SHOWN ? " and " + (found.size() - SHOWN) + " more" : ""));
  }

  private void checkUnique(IdbTable index, String primaryKey, List<String> keys) {
    if (index.unique && keys.stream().anyMatch(key -> index.isTaken(key, primaryKey))) {
      throw new PlatformException(
          CONSTRAINT, "The unique index \"" + index.name + "\" already has this key.");
    }
  }

  private void add(IdbTable table, IdbTable.Entry entry) {
    change(() -> table.add(entry), () -> table.remove(entry));
  }

  private void remove(IdbTable table, IdbTable.Entry entry) {
    change(() -> table.remove(entry), () -> table.add(entry));
  }

  private void change(Runnable forward, Runnable back) {
    if (aborted) {
      throw new PlatformException("AbortError", "The transaction was aborted.");
    }
    forward.run();
    undo.push(back);
  }
}
