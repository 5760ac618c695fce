package dev.tabbaton.internal.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.FileSystem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a worker can own. */
public interface Resource {
  Topic topic(String name);

  /** The files to open, all or none, by the names that they have in {@code folder}. */
  Promise<List<String>> files(FileSystem system, String folder);

  /** Whether it can go without an owner while no tab calls it. */
  boolean mayRest();

  /**
   * What callers are told of an error that ended a term. Null if it was unforeseen, as a bug is.
   */
  default @Nullable BatonException describe(Throwable error) {
    return error instanceof BatonException ours ? ours : null;
  }

  /** The worker is the standby, and has time to make its takeover quicker. */
  default void rehearse() {}

  /**
   * Called at the start of each term, with the files open. If it fails, every waiting tab gets its
   * error.
   */
  Promise<Handler> open(OwnerContext owner);
}
