package dev.tabbaton.internal.memory;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An origin's named stores of records. */
final class MemoryStores {
  private final Map<String, MemoryRecords> stores = new LinkedHashMap<>();

  RecordStores seenFrom(MemoryContext context) {
    return new RecordStores() {
      @Override
      public Promise<List<String>> names() {
        return context.later(() -> new ArrayList<>(stores.keySet()));
      }

      @Override
      public Promise<Void> make(String name) {
        return context
            .later(() -> stores.computeIfAbsent(name, key -> new MemoryRecords()))
            .toVoid();
      }

      @Override
      public Store open(String name) {
        return new Opened(context, name);
      }

      @Override
      public Promise<Void> remove(String name) {
        return context.later(() -> stores.remove(name) != null).toVoid();
      }
    };
  }

  private final class Opened implements RecordStores.Store {
    private final MemoryContext context;
    private final String name;

    Opened(MemoryContext context, String name) {
      this.context = context;
      this.name = name;
    }

    @Override
    public Promise<Value> get(String key) {
      return records().then(records -> records.get(key));
    }

    @Override
    public Promise<List<Value>> list(String prefix) {
      return records().then(records -> records.list(prefix));
    }

    @Override
    public <T extends @Nullable Object> Promise<T> update(
        List<String> keys, Function<Transaction, T> change) {
      return records().then(records -> records.update(keys, change));
    }

    @Override
    public Promise<Void> clear() {
      return context
          .later(() -> stores.containsKey(name) && stores.put(name, new MemoryRecords()) != null)
          .toVoid();
    }

    @Override
    public void close() {}

    private Promise<Records> records() {
      MemoryRecords records = stores.get(name);
      return records == null
          ? Promise.rejected(
              new PlatformException(PlatformException.NOT_FOUND, "There is no " + name))
          : Promise.resolved(records.seenFrom(context));
    }
  }
}
