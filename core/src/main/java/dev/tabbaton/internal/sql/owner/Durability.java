package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** When what was flushed is safe. By default it is as soon as the flush returns, as in OPFS. */
interface Durability {
  /**
   * Runs work that changes what a call could read. No client hears of the change before it is safe.
   *
   * @param writes gives the calls that the work is for
   */
  default <T extends @Nullable Object> Promise<T> change(
      Supplier<List<Call>> writes, Supplier<Promise<T>> work) {
    return work.get();
  }

  /** Resolves when all that was flushed is safe, or has been tried and is only upkeep. */
  default Promise<Void> settle() {
    return Promise.done();
  }
}
