package dev.tabbaton.locks;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A held lock, as its work sees it. */
public final class Lock {
  private final Records records;
  private final String name;
  private final Mode mode;
  private final long token;
  private final Signal signal = new Signal();
  private boolean released;

  Lock(Records records, String name, Mode mode, long token) {
    this.records = records;
    this.name = name;
    this.mode = mode;
    this.token = token;
  }

  public String name() {
    return name;
  }

  public Mode mode() {
    return mode;
  }

  /** Aborts with {@code LOCK_LOST} if the lock is lost. */
  public Signal signal() {
    return signal;
  }

  /** On a lease, a fencing token that grows with each grant. Zero on a Web Lock. */
  public long token() {
    return token;
  }

  /**
   * {@link Records#update}, but only while this lock is held; otherwise it rejects with {@code
   * LOCK_LOST} and nothing changes. A lease is checked in the same transaction, so a holder that
   * was replaced is refused even before it has heard.
   */
  public <T extends @Nullable Object> Promise<T> update(
      List<String> keys, Function<Records.Transaction, T> change) {
    List<String> read = new ArrayList<>(keys);
    if (token != 0) {
      read.add(LeaseRecord.key(name));
    }
    return records.update(
        read,
        transaction -> {
          if (released || (token != 0 && !LeaseRecord.holds(transaction, name, token))) {
            throw lost("it is no longer held, so the write was refused");
          }
          return change.apply(transaction);
        });
  }

  void markReleased() {
    released = true;
  }

  BatonException lost(String why) {
    return new BatonException(
        BatonException.Code.LOCK_LOST, "Lost lock \"" + name + "\": " + why + ".");
  }
}
