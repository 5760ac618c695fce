package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Lane;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The records port. A transaction takes effect in one step, and its caller hears later. */
final class EmulatedRecords implements Records {
  private final Context context;
  private final World world;
  private final Values values;
  private final NavigableMap<String, Value> store;
  private final Lane requests;
  private final Lane answers;

  EmulatedRecords(Context context, Values values, NavigableMap<String, Value> store) {
    this.context = context;
    this.world = context.world();
    this.values = values;
    this.store = store;
    this.requests = context.newLane();
    this.answers = context.newLane();
  }

  @Override
  public Promise<Value> get(String key) {
    return transact(() -> read(key));
  }

  @Override
  public Promise<List<Value>> list(String prefix) {
    return transact(
        () ->
            store.tailMap(prefix).keySet().stream()
                .takeWhile(key -> key.startsWith(prefix))
                .map(this::read)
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

  private Value read(String key) {
    return values.snapshot(store.getOrDefault(key, JavaValue.NULL));
  }

  private <T extends @Nullable Object> Promise<T> transact(Supplier<T> work) {
    Promise<T> done = new Promise<>();
    requests.post(
        () -> {
          Promise<T> outcome = Promise.attempt(() -> Promise.resolved(work.get()));
          answers.post(() -> outcome.forwardTo(done));
        });
    return done;
  }

  /** Roughly what a value takes of the quota. */
  private static long weigh(@Nullable Value value) {
    if (value == null) {
      return 0;
    }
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
      return read(key);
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
      String subject = String.join(", ", written.keySet());
      world.reach(Point.RECORD, context, subject, null);
      long growth = 0;
      for (String key : written.keySet()) {
        growth += weigh(written.get(key)) - weigh(store.get(key));
      }
      world.disk().charge(growth);
      written.forEach((key, value) -> store.compute(key, (k, old) -> value));
      world.trace().add(context, Trace.Kind.IO, () -> "stores " + written);
      world.reach(Point.RECORDED, context, subject, null);
    }
  }
}
