package dev.tabbaton.locks;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.util.Failures;
import dev.tabbaton.internal.util.Opfs;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Platform;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One context's locks: Web Locks where it has them, and leases in IndexedDB elsewhere. Making one
 * does nothing, and one that is not in use holds nothing, so there is nothing to close.
 */
public final class Locks {
  /** Starts the name of every lock that the library takes for itself. */
  public static final String RESERVED = "tab-baton:";

  /**
   * What {@link #tryLock} came to.
   *
   * @param value the work's result, if it ran
   */
  public record Attempt<T extends @Nullable Object>(boolean acquired, @Nullable T value) {}

  /**
   * What this context has.
   *
   * @param nativeLocks false where locks are leases, whose stalled holder can be replaced
   */
  public record Capabilities(boolean nativeLocks, boolean opfs) {}

  private final Platform platform;
  private final LockSource source;
  private final Tickets tickets;

  public Locks(Platform platform) {
    this.platform = platform;
    LockManager webLocks = platform.lastingLocks();
    source = webLocks == null ? new Leases(platform) : new WebLocks(platform, webLocks);
    tickets = new Tickets(platform, source);
  }

  public Platform platform() {
    return platform;
  }

  /** The bare port, with no deadlines and no care for the page lifecycle. */
  LockManager manager() {
    return source;
  }

  public <T extends @Nullable Object> Promise<T> withLock(
      String name, Function<Lock, Promise<T>> work) {
    return withLock(name, LockOptions.EXCLUSIVE, work);
  }

  /**
   * Holds the lock until {@code work} settles, and then settles the same way. It rejects with
   * {@code TIMEOUT} or the signal's reason if the wait ends first, and with {@code LOCK_LOST} as
   * soon as the lock is lost. A page that is frozen or cached leaves the queue, and its deadline
   * stands still, until it is back.
   */
  public <T extends @Nullable Object> Promise<T> withLock(
      String name, LockOptions options, Function<Lock, Promise<T>> work) {
    return ask(name, options, 0, work, null);
  }

  /** Runs {@code work} only if the lock is free now. */
  public <T extends @Nullable Object> Promise<Attempt<T>> tryLock(
      String name, LockOptions options, Function<Lock, Promise<T>> work) {
    return ask(
        name,
        options,
        0,
        lock -> work.apply(lock).map(value -> new Attempt<T>(true, value)),
        new Attempt<T>(false, null));
  }

  public PriorityLock priorityLock(String name) {
    return new PriorityLock(this, name);
  }

  /**
   * Runs {@code work} to completion once, across tabs and restarts. If it fails or its tab dies,
   * the next caller runs it.
   *
   * @return whether this call ran it
   */
  public Promise<Boolean> once(String name, Wait wait, Function<Lock, Promise<Void>> work) {
    return Once.run(this, name, wait, work);
  }

  public Promise<Capabilities> capabilities() {
    boolean locks = platform.locks() != null;
    return Opfs.isReachable(platform).map(opfs -> new Capabilities(locks, locks && opfs));
  }

  /** Who holds and who awaits every lock in the origin. */
  public Promise<Inspection> inspect() {
    return Failures.ofStorage("the list of locks", tickets.inspect(Inspector::read));
  }

  /**
   * Queues for a lock.
   *
   * @param waited how much of the timeout has been spent already
   * @param ifTaken if not null, the answer to give instead of waiting
   */
  <T extends @Nullable Object> Promise<T> ask(
      String name,
      LockOptions options,
      double waited,
      Function<Lock, Promise<T>> work,
      @Nullable T ifTaken) {
    String fault = fault(name, options, ifTaken != null);
    if (fault != null) {
      return Promise.rejected(
          new BatonException(
              BatonException.Code.MISUSE, "Cannot ask for lock \"" + name + "\": " + fault + "."));
    }
    return new Ticket<>(tickets, name, options, waited, work, ifTaken).start();
  }

  private static @Nullable String fault(String name, LockOptions options, boolean trying) {
    double timeout = options.limit().timeout();
    if (name.startsWith("-")) {
      return "browsers reserve the names that start with \"-\"";
    } else if (Double.isNaN(timeout) || timeout < 0) {
      return "the timeout must be zero or more milliseconds";
    } else if (options.steals() && options.mode() == Mode.SHARED) {
      return "only an exclusive request can steal";
    } else if (options.steals() && trying) {
      return "tryLock cannot steal, so use withLock";
    }
    return null;
  }
}
