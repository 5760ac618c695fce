package dev.tabbaton.emulator.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One end of a MessageChannel, or of the line between a page and its worker. */
public final class Endpoint {
  /** Takes a payload and the ports that came with it, which now belong to its context. */
  @FunctionalInterface
  public interface Receiver {
    void receive(Object payload, List<Endpoint> ports);
  }

  private final ArrayDeque<Message> inbox = new ArrayDeque<>();
  private Endpoint peer = this;
  private @Nullable Context owner;
  private @Nullable Lane lane;
  private @Nullable Receiver receiver;
  private boolean closed;

  /** Which of the browser's network processes carries its messages. A worker's line needs none. */
  private final int carrier;

  private Endpoint(Context owner, int carrier) {
    this.owner = owner;
    this.carrier = carrier;
  }

  /** Returns the end that belongs to {@code near}. Its {@link #peer} belongs to {@code far}. */
  public static Endpoint pair(Context near, Context far) {
    return pair(near, far, near.world.networkProcess);
  }

  /** The same, between a page and its dedicated worker. */
  public static Endpoint line(Context page, Context worker) {
    return pair(page, worker, Integer.MAX_VALUE);
  }

  private static Endpoint pair(Context near, Context far, int carrier) {
    Endpoint one = new Endpoint(near, carrier);
    one.peer = new Endpoint(far, carrier);
    one.peer.peer = one;
    return one;
  }

  public Endpoint peer() {
    return peer;
  }

  public boolean isClosed() {
    return closed;
  }

  /**
   * Sends {@code payload}, and takes {@code ports} from their context with what they have queued.
   */
  public void post(Object payload, List<Endpoint> ports) {
    Context sender = owner;
    if (closed || sender == null || !sender.world.reach(Point.POST, sender, "port", payload)) {
      return;
    }
    for (Endpoint port : ports) {
      port.owner = null;
      port.lane = null;
      port.receiver = null;
    }
    if (!peer.closed) {
      peer.inbox.add(new Message(sender, payload, ports));
      peer.scheduleOne();
    }
  }

  /** Sets the receiver. Messages wait until there is one. */
  public void start(Receiver next) {
    receiver = next;
    if (lane == null && owner != null) {
      lane = owner.newLane();
      for (int i = 0; i < inbox.size(); i++) {
        scheduleOne();
      }
    }
  }

  /** Nothing is sent or received afterwards. What it already posted is still delivered. */
  public void close() {
    closed = true;
    inbox.clear();
  }

  private void scheduleOne() {
    Lane scheduledOn = lane;
    if (scheduledOn != null) {
      scheduledOn.post(
          requireNonNull(owner).world.messageLatency(),
          () -> {
            if (lane == scheduledOn && !closed) {
              deliver(inbox.remove(), requireNonNull(owner), requireNonNull(receiver));
            }
          });
    }
  }

  private void deliver(Message message, Context to, Receiver receiver) {
    if (carrier < to.world.networkProcess) {
      to.world.count("a message is lost on a silent port");
      to.world.trace().add(to, Trace.Kind.MESSAGE, () -> "never gets a message on a silent port");
    } else if (message.arrives(to, "port")) {
      message.ports().forEach(port -> port.owner = to);
      receiver.receive(message.payload(), message.ports());
    }
  }
}
