package dev.tabbaton.platform;

import dev.tabbaton.async.Subscription;
import java.util.function.Consumer;

/** The ways in which contexts reach each other. */
public interface Channels {
  /** The two ends of a MessageChannel. */
  record Pipe(Port near, Port far) {}

  /** Reaches every other open channel of this name in the origin, in this context too. */
  Port broadcast(String name);

  Pipe pipe();

  /**
   * Gives each of the two pages that ask for {@code key} one end of a pipe, by way of a
   * SharedWorker. It never calls back if there is no SharedWorker, or if that dies.
   */
  Subscription meet(String key, Consumer<Port> onMet);
}
