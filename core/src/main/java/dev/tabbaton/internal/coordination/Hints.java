package dev.tabbaton.internal.coordination;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells a coordinator when to look at its records. They are the authority and a broadcast can be
 * lost, so it also looks when the page comes back, and every few seconds.
 */
public final class Hints {
  private static final double POLL = 5_000;

  private final Platform platform;
  private final String name;
  private final Consumer<Value> onMessage;
  private final Runnable look;
  private @Nullable Port channel;
  private Subscription events = Subscription.NONE;
  private Subscription poll = Subscription.NONE;

  /** {@code name} is the channel's, and should include the version of the messages. */
  public Hints(Platform platform, String name, Consumer<Value> onMessage, Runnable look) {
    this.platform = platform;
    this.name = name;
    this.onMessage = onMessage;
    this.look = look;
  }

  /** Starts to listen, and has the first look. */
  public void start() {
    events = platform.lifecycle().listen(this::happened);
    wake();
  }

  /** Asks the other tabs to look. */
  public void nudge() {
    post(platform.values().nothing());
  }

  public void post(Value message) {
    if (channel != null) {
      channel.post(message);
    }
  }

  public void close() {
    events.cancel();
    sleep();
  }

  private void happened(Lifecycle.Event event) {
    if (event == Lifecycle.Event.PAGE_HIDE || event == Lifecycle.Event.FREEZE) {
      // A message would evict the page from the back/forward cache.
      sleep();
    } else if (event != Lifecycle.Event.VISIBILITY_CHANGE || platform.lifecycle().isVisible()) {
      wake();
    }
  }

  private void wake() {
    if (channel == null) {
      channel = platform.channels().broadcast(name);
      channel.listen(
          (message, port) -> {
            if (message.isNull()) {
              look.run();
            } else {
              onMessage.accept(message);
            }
          });
    }
    poll.cancel();
    poll = platform.clock().after(POLL, this::wake);
    look.run();
  }

  private void sleep() {
    poll.cancel();
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }
}
