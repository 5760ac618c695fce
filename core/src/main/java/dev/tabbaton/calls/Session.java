package dev.tabbaton.calls;

import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The owner's side of one session. */
public final class Session {
  final Values values;
  final int number;
  final Link link;
  final LockManager.Request deathWatch;
  final ArrayDeque<Call> queued = new ArrayDeque<>();
  private final String client;
  private final List<Session> unflushed;
  private @Nullable Object attachment;
  private double confirmed;
  private double remindedOf;
  private boolean hasNews;

  Session(
      Platform platform,
      String term,
      String client,
      int number,
      LockManager.Request deathWatch,
      List<Session> unflushed,
      BiConsumer<Session, Value> receiver) {
    this.values = platform.values();
    this.client = client;
    this.number = number;
    this.deathWatch = deathWatch;
    this.unflushed = unflushed;
    link =
        new Link(
            platform,
            Link.session(client, number),
            term,
            message -> receiver.accept(this, message));
  }

  /** The client's id, which is the same in all its sessions. */
  public String client() {
    return client;
  }

  /** The client will never again send a call up to this sequence number. */
  public double confirmed() {
    return confirmed;
  }

  /** Asks the client to confirm up to this call, which has been answered. It asks only once. */
  public void remind(double sequence) {
    if (sequence > Math.max(remindedOf, confirmed)) {
      remindedOf = sequence;
      say(Wire.REMIND);
    }
  }

  /** Whether it was asked to confirm up to this call, and has not yet. */
  public boolean wasRemindedInVain(double sequence) {
    return confirmed < sequence && sequence <= remindedOf;
  }

  public void emit(Value event) {
    say(Wire.EVENT).add(event);
  }

  /** Keeps the handler's own state for this session. */
  public void attach(Object state) {
    attachment = state;
  }

  public Object attachment() {
    return Objects.requireNonNull(attachment);
  }

  void confirm(double sequence) {
    confirmed = sequence;
  }

  ListValue say(int type) {
    if (!hasNews) {
      hasNews = true;
      unflushed.add(this);
    }
    return link.add(type);
  }

  void flush() {
    hasNews = false;
    link.flush();
  }
}
