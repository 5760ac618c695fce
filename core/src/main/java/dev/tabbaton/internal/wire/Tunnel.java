package dev.tabbaton.internal.wire;

import dev.tabbaton.internal.wire.WorkerMessage.Relay;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of the direct port between a page and its own worker. Its messages travel on the worker's
 * port, because Firefox sends those of a {@code MessageChannel} by way of its main process.
 */
public final class Tunnel implements Port {
  private final String session;
  private final Consumer<WorkerMessage> send;
  private @Nullable Receiver receiver;
  private boolean closed;

  public Tunnel(String session, Consumer<WorkerMessage> send) {
    this.session = session;
    this.send = send;
  }

  /** Takes what the other end posted. That of another session is dropped. */
  public void hear(Relay relay) {
    if (receiver != null && !closed && relay.session().equals(session)) {
      receiver.receive(relay.message(), null);
    }
  }

  @Override
  public void post(Value message) {
    if (!closed) {
      send.accept(new Relay(session, message));
    }
  }

  @Override
  public void post(Value message, Port transferred) {
    throw new IllegalStateException("A session sends no ports.");
  }

  @Override
  public void listen(Receiver next) {
    receiver = next;
  }

  @Override
  public void close() {
    closed = true;
  }
}
