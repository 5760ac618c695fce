package dev.tabbaton.internal.memory;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An origin's records. */
final class MemoryRecords {
  private final Map<String, Value> stored = new HashMap<>();

  boolean clear() {
    stored.clear();
    return true;
  }

  Records seenFrom(MemoryContext context) {
    return new Records() {
      @Override
      public Promise<Value> get(String key) {
        return context.later(() -> read(context, key));
      }

      @Override
      public Promise<List<Value>> list(String prefix) {
        return context.later(
            () -> {
              List<String> keys = new ArrayList<>();
              stored.forEach((key, value) -> keys.add(key));
              keys.removeIf(key -> !key.startsWith(prefix));
              keys.sort(String::compareTo);
              List<Value> found = new ArrayList<>();
              keys.forEach(key -> found.add(read(context, key)));
              return found;
            });
      }

      @Override
      public <T extends @Nullable Object> Promise<T> update(
          List<String> keys, Function<Transaction, T> change) {
        return context.later(
            () -> {
              Changes changes = new Changes(context);
              T result = change.apply(changes);
              changes.steps.forEach(Runnable::run);
              return result;
            });
      }
    };
  }

  private Value read(MemoryContext context, String key) {
    Value value = stored.get(key);
    return value == null ? context.values().nothing() : context.copy(value);
  }

  private final class Changes implements Records.Transaction {
    final List<Runnable> steps = new ArrayList<>();
    private final MemoryContext context;

    Changes(MemoryContext context) {
      this.context = context;
    }

    @Override
    public Value get(String key) {
      return read(context, key);
    }

    @Override
    public void put(String key, Value value) {
      Value copy = context.copy(value);
      steps.add(() -> stored.put(key, copy));
    }

    @Override
    public void delete(String key) {
      steps.add(() -> stored.remove(key));
    }
  }
}
