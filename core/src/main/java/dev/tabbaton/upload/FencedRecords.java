package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Records that refuse everything after a wipe, so that work under way brings nothing back. */
final class FencedRecords implements Records {
  private final Records records;
  private final Signal wiped;

  FencedRecords(Records records, Signal wiped) {
    this.records = records;
    this.wiped = wiped;
  }

  @Override
  public Promise<Value> get(String key) {
    Throwable why = wiped.reason();
    return why != null ? Promise.rejected(why) : records.get(key);
  }

  @Override
  public Promise<List<Value>> list(String prefix) {
    Throwable why = wiped.reason();
    return why != null ? Promise.rejected(why) : records.list(prefix);
  }

  @Override
  public <T extends @Nullable Object> Promise<T> update(
      List<String> keys, Function<Transaction, T> change) {
    Throwable why = wiped.reason();
    return why != null ? Promise.rejected(why) : records.update(keys, change);
  }
}
