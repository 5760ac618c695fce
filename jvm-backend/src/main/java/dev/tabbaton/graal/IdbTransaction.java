package dev.tabbaton.graal;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.platform.PlatformException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes tables in place, and remembers how to undo that. */
final class IdbTransaction {
  private static final String CONSTRAINT = "ConstraintError";
  private static final long LAST_KEY = 1L << 53;

  final IdbConnection connection;
  private final List<IdbTable> scope;
  private final boolean writes;
  private final ArrayDeque<Runnable> undo = new ArrayDeque<>();
  private @Nullable Runnable onStart;
  private long growth;
  private boolean committed;
  private boolean aborted;

  IdbTransaction(IdbConnection connection, List<IdbTable> scope, boolean writes, Runnable onStart) {
    this.connection = connection;
    this.scope = scope;
    this.writes = writes;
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
      connection.realm.post(onStart);
      onStart = null;
    }
  }

  /** {@code listings} has the record's keys in each index. A refused record changes nothing. */
  void put(
      IdbTable store,
      String key,
      Clone given,
      boolean overwrite,
      Map<IdbTable, List<String>> listings) {
    if (!overwrite && !store.entriesOf(key).isEmpty()) {
      throw new PlatformException(CONSTRAINT, "\"" + store.name + "\" already has this key.");
    }
    listings.forEach((index, keys) -> checkUnique(index, key, keys));
    Clone value = given.forStorage();
    delete(store, key, key + IdbTable.ABOVE);
    add(store, new IdbTable.Entry(key, key, value));
    growth += value.size();
    listings.forEach((index, keys) -> list(index, key, value, keys));
  }

  void list(IdbTable index, String primaryKey, Clone value, List<String> keys) {
    checkUnique(index, primaryKey, keys);
    keys.forEach(key -> add(index, new IdbTable.Entry(key, primaryKey, value)));
  }

  void delete(IdbTable store, String from, String to) {
    for (IdbTable.Entry entry : List.copyOf(store.range(from, to).values())) {
      remove(store, entry);
      growth -= entry.value().size();
      store.indexes.forEach(
          index -> index.entriesOf(entry.key()).forEach(each -> remove(index, each)));
    }
  }

  double generateKey(IdbTable store) {
    if (store.lastKey >= LAST_KEY) {
      throw new PlatformException(CONSTRAINT, "\"" + store.name + "\" has run out of keys.");
    }
    return (double) (store.lastKey + 1);
  }

  void noteKey(IdbTable store, double key) {
    long before = store.lastKey;
    change(
        () -> store.lastKey = Math.max(before, Math.min((long) key, LAST_KEY)),
        () -> store.lastKey = before);
  }

  IdbTable create(List<IdbTable> among, IdbTable table) {
    change(() -> among.add(table), () -> among.remove(table));
    return table;
  }

  void drop(List<IdbTable> among, IdbTable table) {
    change(() -> among.remove(table), () -> among.add(table));
  }

  void dropStore(IdbTable store) {
    drop(connection.database.stores, store);
    growth -= store.size();
  }

  void rename(IdbTable table, String name) {
    String before = table.name;
    change(() -> table.name = name, () -> table.name = before);
  }

  void commit() {
    Context context = connection.realm.context;
    World world = context.world();
    String name = connection.database.name;
    if (writes) {
      world.reach(Point.RECORD, context, name, null);
    }
    change(() -> world.disk().charge(growth), () -> {});
    committed = true;
    if (writes) {
      world.trace().add(context, Trace.Kind.IO, () -> "commits to IndexedDB \"" + name + "\"");
      world.reach(Point.RECORDED, context, name, null);
    }
  }

  void abort() {
    aborted = !committed;
    while (aborted && !undo.isEmpty()) {
      undo.pop().run();
    }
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
