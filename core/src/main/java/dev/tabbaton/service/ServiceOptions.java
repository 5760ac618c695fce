package dev.tabbaton.service;

import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.wire.Wire;
import dev.tabbaton.platform.Worker;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a tab joins a service.
 *
 * @param workers starts a worker that calls {@link ServiceDefinition#serve}; without it, this
 *     caller never becomes the owner
 * @param version a tab with a higher one takes over, and lower ones become outdated
 * @param timeout each call's deadline unless it has its own, in milliseconds
 */
public record ServiceOptions(Worker.@Nullable Factory workers, int version, double timeout) {
  /** A caller that never owns, and works with any version. */
  public static final ServiceOptions CALLER =
      new ServiceOptions(null, Wire.ANY_VERSION, Wait.DEFAULT.timeout());

  /** A tab that can own, at version 0. */
  public static ServiceOptions owning(Worker.Factory workers) {
    return new ServiceOptions(workers, 0, Wait.DEFAULT.timeout());
  }

  public ServiceOptions withVersion(int number) {
    return new ServiceOptions(workers, number, timeout);
  }

  public ServiceOptions withTimeout(Duration time) {
    return withTimeout(Wait.millis(time));
  }

  public ServiceOptions withTimeout(double milliseconds) {
    return new ServiceOptions(workers, version, milliseconds);
  }
}
