package dev.tabbaton.internal.wire;

import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One end of a session. It starts on a channel of its own, and moves to a direct port if one turns
 * up. Each batch of messages starts with the term and a number, so they come out in order whichever
 * way they came.
 *
 * <p>A port can go silent with no sign. So a client that has used one sends a probe on the channel
 * when things are quiet, and the owner echoes how many batches it has sent and received. The owner
 * then speaks on the channel until the client uses the port again.
 */
public final class Link {
  /** Hears the other end. */
  public interface Listener {
    void hear(Link link, List<SessionMessage> messages);

    /** Messages were lost on the port, so the session cannot go on. Only a client hears this. */
    default void broken(Link link) {}
  }

  private static final int HEADER = 2;

  // These stand in the place of a batch's number.
  private static final int PROBE = -1;
  private static final int ECHO = -2;

  /** The session's name. */
  public final String name;

  private final Values values;
  private final Port channel;
  private final Listener listener;
  private final boolean isOwners;

  /** Batches that overtook an earlier one, by their numbers. */
  private final Map<Integer, Value> early = new HashMap<>();

  private @Nullable String term;
  private @Nullable Port direct;
  private @Nullable ListValue outgoing;
  private Port way;
  private int sent;
  private int received;
  private boolean closed;

  // What the last echo showed to be on its way. If it has not arrived by the next, it is lost.
  private int sentAtEcho;
  private int dueAtEcho;
  private boolean probing;
  private boolean proved = true;

  /** A client has no {@code term} yet, and takes that of the first owner to answer. */
  public Link(
      Platform platform, String client, int number, @Nullable String term, Listener listener) {
    this.values = platform.values();
    this.name = client + "-" + number;
    this.term = term;
    this.listener = listener;
    isOwners = term != null;
    channel = platform.channels().broadcast("tab-baton:session:" + name);
    way = channel;
    channel.listen((batch, none) -> accept(batch));
  }

  public @Nullable String term() {
    return term;
  }

  /** Adds to the batch that {@link #flush} will send. */
  public void add(SessionMessage message) {
    if (outgoing == null) {
      outgoing = values.list().add(term).add(sent);
    }
    message.write(outgoing, values);
  }

  public boolean hasUnsent() {
    return outgoing != null;
  }

  public void discardUnsent() {
    outgoing = null;
  }

  public void flush() {
    if (outgoing != null && !closed) {
      way.post(outgoing);
      outgoing = null;
      sent++;
      proved &= way == channel;
    }
  }

  /** Each end uses the port only once it has heard the other on it, since a broker can die. */
  public void attach(Port port) {
    if (closed || direct != null) {
      port.close();
      return;
    }
    direct = port;
    port.listen(
        (batch, none) -> {
          way = port;
          if (!batch.isNull()) {
            accept(batch);
          }
        });
    if (isOwners) {
      port.post(values.nothing());
    }
  }

  /**
   * Whether all that went by the port is known to have arrived, and nothing more will come by it.
   */
  public boolean isProved() {
    return proved;
  }

  /** Asks for an echo, unless one is not needed or is awaited. Leave a second between two. */
  public void probe() {
    if (!proved && !probing) {
      probing = true;
      channel.post(values.list().add(term).add(PROBE));
    }
  }

  public void close() {
    closed = true;
    channel.close();
    if (direct != null) {
      direct.close();
    }
  }

  private void accept(Value batch) {
    String from = batch.at(0).asString();
    if (term == null) {
      term = from;
    } else if (!term.equals(from)) {
      return;
    }
    int number = batch.at(1).asInt();
    if (number == PROBE) {
      way = channel;
      channel.post(values.list().add(term).add(ECHO).add(sent).add(received));
    } else if (number == ECHO) {
      compare(batch.at(HEADER).asInt(), batch.at(HEADER + 1).asInt());
    } else if (number != received) {
      early.put(number, batch);
    } else {
      for (Value next = batch;
          next != null && !closed;
          next = early.isEmpty() ? null : early.remove(received)) {
        received++;
        listener.hear(this, SessionMessage.readAll(next, HEADER));
      }
    }
  }

  private void compare(int theySent, int theyReceived) {
    boolean lost = theyReceived < sentAtEcho || received < dueAtEcho;
    sentAtEcho = sent;
    dueAtEcho = theySent;
    probing = false;
    proved = theyReceived == sent && received >= theySent;
    if (lost) {
      listener.broken(this);
    }
  }
}
