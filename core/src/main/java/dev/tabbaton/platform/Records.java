package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values by key in IndexedDB, shared by the origin. A missing one has the kind {@code NULL}. */
public interface Records {
  /** Usable only inside {@link #update}. */
  interface Transaction {
    /** One of the keys that {@link #update} was given, as it was when the transaction began. */
    Value get(String key);

    void put(String key, Value value);

    void delete(String key);
  }

  Promise<Value> get(String key);

  /** The values whose keys start with {@code prefix}, in key order. */
  Promise<List<Value>> list(String prefix);

  /**
   * Reads {@code keys}, then calls {@code change}, with no other writer in between. It resolves
   * once the changes are durable. If {@code change} throws, or the quota is reached, it rejects and
   * nothing changes.
   */
  <T extends @Nullable Object> Promise<T> update(
      List<String> keys, Function<Transaction, T> change);
}
