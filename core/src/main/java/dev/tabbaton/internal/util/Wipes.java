package dev.tabbaton.internal.util;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import java.util.function.Consumer;

/**
 * How every handle in the origin hears that it must close for a wipe. A handle listens even while
 * its page sleeps: a frozen page then hears as it wakes, and a cached one is discarded along with
 * what it shows.
 */
public final class Wipes {
  private static final String CHANNEL = "tab-baton:wipe";

  private Wipes() {}

  /** {@code label} names the handle in the error that {@code close} gets. */
  public static Subscription listen(
      Platform platform, String label, Consumer<BatonException> close) {
    Port channel = platform.channels().broadcast(CHANNEL);
    channel.listen(
        (message, none) ->
            close.accept(
                new BatonException(
                    BatonException.Code.CLOSED, "wipe() has closed " + label + ".")));
    return channel::close;
  }

  public static void announce(Platform platform) {
    Port channel = platform.channels().broadcast(CHANNEL);
    channel.post(platform.values().nothing());
    channel.close();
  }
}
