package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.internal.IdbConnection;
import dev.tabbaton.emulator.internal.IdbDatabase;
import dev.tabbaton.emulator.internal.IdbKeys;
import dev.tabbaton.emulator.internal.IdbTable;
import dev.tabbaton.emulator.internal.IdbTransaction;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Lane;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records port, on one store of the origin's IndexedDB. A transaction takes effect in one step,
 * and its caller hears later.
 */
class EmulatedRecords implements Records {
  private record Kept(Value value, long size) implements IdbTable.Stored {
    @Override
    public String toString() {
      return value.toString();
    }
  }

  private final Values values;
  private final Lane requests;
  private final Lane answers;
  private final IdbDatabase database;
  private final IdbConnection connection;

  EmulatedRecords(Context context, Values values, IdbDatabase database) {
    this.values = values;
    this.requests = context.newLane();
    this.answers = context.newLane();
    this.database = database;
    this.connection = new IdbConnection(database, context, answers, (event, details) -> {});
  }

  @Override
  public Promise<Value> get(String key) {
    return transact(() -> read(reading(), key));
  }

  @Override
  public Promise<List<Value>> list(String prefix) {
    String start = IdbKeys.startOf(prefix);
    return transact(
        () ->
            reading()
                .read(store(), start, start + IdbKeys.ABOVE + IdbKeys.ABOVE, false, Long.MAX_VALUE)
                .stream()
                .map(this::valueOf)
                .collect(Collectors.toCollection(ArrayList::new)));
  }

  @Override
  public <T extends @Nullable Object> Promise<T> update(
      List<String> keys, Function<Transaction, T> change) {
    List<String> declared = List.copyOf(keys);
    return transact(
        () -> {
          Changes changes = new Changes(declared);
          T result = change.apply(changes);
          changes.commit();
          return result;
        });
  }

  Promise<Void> erase() {
    return transact(
        () -> {
          IdbTransaction writing =
              new IdbTransaction(connection, List.of(), IdbTransaction.Mode.STRICT, null);
          writing.reachCommit("all records");
          writing.delete(store(), "", IdbKeys.ABOVE);
          writing.commit("all records");
          return null;
        });
  }

  /** Throws if the database is not there. This one always is. */
  void checkDatabase() {}

  private IdbTransaction reading() {
    return new IdbTransaction(connection, List.of(), IdbTransaction.Mode.READ_ONLY, null);
  }

  private IdbTable store() {
    if (database.stores.isEmpty()) {
      database.stores.add(new IdbTable("records", "", true));
    }
    return database.stores.get(0);
  }

  private Value read(IdbTransaction transaction, String key) {
    String position = IdbKeys.of(key);
    List<IdbTable.Entry> found =
        transaction.read(store(), position, position + IdbKeys.ABOVE, false, 1);
    return found.isEmpty() ? JavaValue.NULL : valueOf(found.get(0));
  }

  private Value valueOf(IdbTable.Entry entry) {
    return values.snapshot(((Kept) entry.value()).value());
  }

  <T extends @Nullable Object> Promise<T> transact(Supplier<T> work) {
    Promise<T> done = new Promise<>();
    requests.post(
        () -> {
          Promise<T> outcome = Promise.attempt(() -> Promise.resolved(work.get()));
          answers.post(() -> outcome.forwardTo(done));
        });
    return done;
  }

  /** Roughly what a value takes of the quota. */
  private static long weigh(Value value) {
    long weight = 8;
    switch (value.kind()) {
      case STRING -> weight += value.asString().length();
      case BYTES -> weight += value.asBytes().length;
      case BLOB -> weight += value.asBlob().size();
      case LIST -> {
        for (int i = 0; i < value.size(); i++) {
          weight += weigh(value.at(i));
        }
      }
      case OBJECT -> {
        for (Value property : ((JavaObject) value).properties()) {
          weight += weigh(property);
        }
      }
      default -> {}
    }
    return weight;
  }

  private final class Changes implements Transaction {
    private final List<String> declared;
    private final Map<String, @Nullable Value> written = new LinkedHashMap<>();

    Changes(List<String> declared) {
      this.declared = declared;
    }

    @Override
    public Value get(String key) {
      if (!declared.contains(key)) {
        throw new IllegalArgumentException("\"" + key + "\" is not among the keys " + declared);
      }
      return read(reading(), key);
    }

    @Override
    public void put(String key, Value value) {
      written.put(key, values.snapshot(value));
    }

    @Override
    public void delete(String key) {
      written.put(key, null);
    }

    void commit() {
      if (written.isEmpty()) {
        return;
      }
      IdbTransaction writing =
          new IdbTransaction(connection, List.of(), IdbTransaction.Mode.STRICT, null);
      String subject = String.join(", ", written.keySet());
      writing.reachCommit(subject);
      checkDatabase();
      try {
        written.forEach(
            (key, value) -> {
              String position = IdbKeys.of(key);
              if (value == null) {
                writing.delete(store(), position, position + IdbKeys.ABOVE);
              } else {
                writing.put(store(), position, new Kept(value, weigh(value)), true, Map.of());
              }
            });
        writing.commit(subject);
      } finally {
        writing.abort(); // This does nothing if it has committed.
      }
    }
  }
}
