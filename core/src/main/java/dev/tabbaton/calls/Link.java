package dev.tabbaton.calls;

import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of a session. It starts on a private channel and moves to a direct port if one turns up.
 * Messages are numbered, so they come out in order whichever way they came.
 */
final class Link {
  /** Where a message's entries start. */
  static final int BODY = 2;

  private final Values values;
  private final Port channel;
  private final Consumer<Value> receiver;
  private final List<Value> early = new ArrayList<>();
  private @Nullable String term;
  private @Nullable Port direct;
  private @Nullable ListValue outgoing;
  private Port way;
  private double sent;
  private double received;
  private boolean closed;

  /** A client has no {@code term} yet, and takes that of the first owner to answer. */
  Link(Platform platform, String session, @Nullable String term, Consumer<Value> receiver) {
    this.values = platform.values();
    this.term = term;
    this.receiver = receiver;
    channel = platform.channels().broadcast("tab-baton:session:" + session);
    way = channel;
    channel.listen((message, none) -> accept(message));
  }

  static String session(String client, int number) {
    return client + "-" + number;
  }

  @Nullable String term() {
    return term;
  }

  /** Starts an entry in the message that {@link #flush} will send. */
  ListValue add(int type) {
    if (outgoing == null) {
      outgoing = values.list().add(term).add(sent++);
    }
    return outgoing.add(type);
  }

  void flush() {
    if (outgoing != null) {
      way.post(outgoing);
      outgoing = null;
    }
  }

  /** The port is used only once the other end has been heard on it, since a broker can die. */
  void attach(Port port) {
    if (closed || direct != null) {
      port.close();
      return;
    }
    direct = port;
    port.listen(
        (message, none) -> {
          way = port;
          if (!message.isNull()) {
            accept(message);
          }
        });
    port.post(values.nothing());
  }

  void close() {
    closed = true;
    channel.close();
    if (direct != null) {
      direct.close();
    }
  }

  private void accept(Value message) {
    String from = message.at(0).asString();
    if (term == null) {
      term = from;
    } else if (!term.equals(from)) {
      return;
    }
    if (message.at(1).asNumber() != received) {
      early.add(message);
      return;
    }
    received++;
    receiver.accept(message);
    // Those that came early all came by the port, so they are in order among themselves.
    while (!closed && !early.isEmpty() && early.get(0).at(1).asNumber() == received) {
      received++;
      receiver.accept(early.remove(0));
    }
  }
}
