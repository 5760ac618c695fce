package dev.tabbaton.calls;

import dev.tabbaton.election.Topic;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;

/** The channel on which a resource's tabs find their owner, and learn which release is newest. */
final class Lobby {
  /** Hears the messages that this release can read. */
  interface Listener {
    /** The type's fields start at {@link #BODY}. */
    void hear(int type, Value message);

    /** A newer release wants the resource. */
    default void outranked() {}
  }

  static final int BODY = 4;

  /** The version of a caller that will work with any. */
  static final int ANY_VERSION = -1;

  private final Values values;
  private final Port channel;
  private final int version;
  private final boolean canOwn;

  Lobby(Platform platform, Topic topic, int version, boolean canOwn, Listener listener) {
    this.values = platform.values();
    this.version = version;
    this.canOwn = canOwn;
    channel = platform.channels().broadcast(topic.lobby());
    channel.listen((message, none) -> sort(message, listener));
  }

  private void sort(Value message, Listener listener) {
    int lead = message.at(0).asInt() - Wire.VERSION;
    int theirs = message.at(1).asInt();
    if (lead == 0 && theirs != ANY_VERSION && version != ANY_VERSION) {
      lead = theirs - version;
    }
    int type = message.at(3).asInt();
    if (lead == 0) {
      listener.hear(type, message);
    } else if (lead > 0 && message.at(2).asBoolean()) {
      listener.outranked();
    } else if (lead < 0 && canOwn && type != Wire.PRESENT) {
      post(start(Wire.PRESENT));
    }
  }

  ListValue start(int type) {
    return values.list().add(Wire.VERSION).add(version).add(values.bool(canOwn)).add(type);
  }

  void post(Value message) {
    channel.post(message);
  }

  void close() {
    channel.close();
  }
}
