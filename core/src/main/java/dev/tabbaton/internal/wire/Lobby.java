package dev.tabbaton.internal.wire;

import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.function.Consumer;

/**
 * The channel on which a resource's tabs find their owner. Each message starts with the wire's
 * version, the app's version and whether its sender can own. Only those of the same versions are
 * heard.
 */
public final class Lobby {
  private static final int HEADER = 3;

  private final Values values;
  private final Port channel;
  private final int version;
  private final boolean canOwn;

  /**
   * {@code outranked} runs when a newer release of the app or of the library wants the resource.
   */
  public Lobby(
      Platform platform,
      Topic topic,
      int version,
      boolean canOwn,
      Consumer<LobbyMessage> listener,
      Runnable outranked) {
    this.values = platform.values();
    this.version = version;
    this.canOwn = canOwn;
    channel = platform.channels().broadcast(topic.lobby());
    channel.listen(
        (message, none) -> {
          int lead = leadOf(message);
          if (lead == 0) {
            listener.accept(LobbyMessage.read(message, HEADER));
          } else if (lead > 0 && message.at(2).asBoolean()) {
            outranked.run();
          } else if (lead < 0 && canOwn && message.at(HEADER).asInt() != LobbyMessage.PRESENT) {
            post(new LobbyMessage.Present());
          }
        });
  }

  /** Above 0 if the sender is newer, and below 0 if it is older. */
  private int leadOf(Value message) {
    int lead = message.at(0).asInt() - Wire.VERSION;
    int theirs = message.at(1).asInt();
    return lead == 0 && theirs != Wire.ANY_VERSION && version != Wire.ANY_VERSION
        ? theirs - version
        : lead;
  }

  public void post(LobbyMessage message) {
    ListValue list = values.list().add(Wire.VERSION).add(version).add(values.bool(canOwn));
    message.write(list, values);
    channel.post(list);
  }

  public void close() {
    channel.close();
  }
}
