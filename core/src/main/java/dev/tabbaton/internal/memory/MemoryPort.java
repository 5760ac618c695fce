package dev.tabbaton.internal.memory;

import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One end of a pipe, or a broadcast channel if it has a name. */
final class MemoryPort implements Port {
  MemoryContext context;
  private final @Nullable String name;
  private @Nullable MemoryPort peer;
  private @Nullable Receiver receiver;
  private boolean closed;

  /** What came before it had a receiver. */
  private final List<Runnable> early = new ArrayList<>();

  MemoryPort(MemoryContext context, @Nullable String name) {
    this.context = context;
    this.name = name;
  }

  void entangle(MemoryPort other) {
    peer = other;
    other.peer = this;
  }

  @Override
  public void post(Value message) {
    send(message, null);
  }

  @Override
  public void post(Value message, Port transferred) {
    send(message, (MemoryPort) transferred);
  }

  private void send(Value message, @Nullable MemoryPort transferred) {
    if (closed || context.hasEnded()) {
      return;
    } else if (peer != null) {
      peer.take(context.copy(message), transferred);
      return;
    }
    for (MemoryPort other : context.origin.broadcasts) {
      if (other != this && Objects.equals(other.name, name)) {
        other.take(context.copy(message), null);
      }
    }
  }

  private void take(Value message, @Nullable MemoryPort transferred) {
    if (transferred != null) {
      transferred.context = context;
    }
    Runnable deliver =
        () -> {
          if (!closed && receiver != null) {
            receiver.receive(message, transferred);
          }
        };
    if (receiver == null) {
      early.add(deliver);
    } else {
      context.nextTask(deliver);
    }
  }

  @Override
  public void listen(Receiver given) {
    receiver = given;
    early.forEach(context::nextTask);
    early.clear();
  }

  @Override
  public void close() {
    closed = true;
    context.origin.broadcasts.remove(this);
    if (context.parent == this) {
      context.end();
    }
  }
}
