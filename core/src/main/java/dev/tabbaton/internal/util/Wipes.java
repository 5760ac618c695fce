package dev.tabbaton.internal.util;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import java.util.function.Consumer;

/**
 * How a handle hears of a wipe, which says when it begins and when it is over. The handle stops at
 * the first, but tells its listeners only at the second. An app that they send to another page
 * would otherwise cut the wipe short, or open the last user's data again.
 *
 * <p>It listens even while its page sleeps: a frozen page then hears as it wakes, and a cached one
 * is discarded along with what it shows.
 */
public final class Wipes implements Subscription {
  private static final String CHANNEL = "tab-baton:wipe";

  /** A wipe that is not over by now has lost its tab, or waits for one that is suspended. */
  private static final double OVER_WITHIN = 5_000;

  private final Port channel;
  private Subscription patience = Subscription.NONE;
  private boolean stopped;

  private Wipes(Platform platform) {
    channel = platform.channels().broadcast(CHANNEL);
  }

  /** {@code label} names the handle in the error that both functions get. Each is called once. */
  public static Subscription listen(
      Platform platform,
      String label,
      Consumer<BatonException> stop,
      Consumer<BatonException> tell) {
    Wipes wipes = new Wipes(platform);
    wipes.channel.listen(
        (isOver, none) -> {
          BatonException why =
              new BatonException(
                  Code.CLOSED, "The site's data was wiped, which closed " + label + ".");
          Runnable end =
              () -> {
                wipes.patience.cancel();
                wipes.channel.close();
                tell.accept(why);
              };
          if (!wipes.stopped) {
            wipes.stopped = true;
            wipes.patience = platform.clock().after(OVER_WITHIN, end);
            stop.accept(why);
          }
          if (isOver.asBoolean()) {
            end.run();
          }
        });
    return wipes;
  }

  /** Once a wipe has stopped the handle, it still hears the end of that. */
  @Override
  public void cancel() {
    if (!stopped) {
      channel.close();
    }
  }

  public static void announce(Platform platform, boolean isOver) {
    Port channel = platform.channels().broadcast(CHANNEL);
    channel.post(platform.values().bool(isOver));
    channel.close();
  }
}
