package dev.tabbaton.internal.client;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.util.Queues;
import dev.tabbaton.internal.wire.Link;
import dev.tabbaton.internal.wire.SessionMessage;
import dev.tabbaton.platform.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's unsettled calls: their order, their batching, their deadlines and their resending. */
final class Outbox {
  /** More calls than this wait here, so that one tab cannot bury the owner. */
  private static final int WINDOW = 2048;

  private static final int MAX_PENDING = 200_000;

  private final Protocol protocol;
  private final ArrayDeque<PendingCall> waiting = new ArrayDeque<>();
  private final ArrayDeque<PendingCall> sent = new ArrayDeque<>();

  /** One error for every refusal, since making one with its stack costs many times a call. */
  private final BatonException full =
      new BatonException(
          Code.TOO_LARGE,
          MAX_PENDING + " calls are already waiting. Await some before making more, or batch them.",
          Applied.NO,
          null);

  private @Nullable Link link;
  private @Nullable PendingCall barrier;
  private boolean flowing;
  private boolean flushWanted;
  private int unsettled;
  private int unsettledOfSession;
  private double lastSequence;
  private double confirmed;

  Outbox(Protocol protocol) {
    this.protocol = protocol;
  }

  boolean isEmpty() {
    return unsettled == 0;
  }

  /** Whether any call is unsettled that could outlive the session. */
  boolean hasLastingCalls() {
    return unsettled > unsettledOfSession;
  }

  boolean wantsFlush() {
    return flushWanted && link != null;
  }

  void add(PendingCall call, double now) {
    Delivery delivery = call.delivery;
    // A commit is let through, as the calls that fill the outbox may be waiting behind it.
    if (unsettled >= MAX_PENDING && delivery != Delivery.AHEAD && delivery != Delivery.BACKGROUND) {
      call.result.reject(full);
      return;
    }
    unsettled++;
    unsettledOfSession += delivery == Delivery.THIS_SESSION ? 1 : 0;
    if (delivery.goesAhead() && link != null) {
      send(link, call, now);
    } else {
      waiting.add(call);
    }
    flushWanted = true;
  }

  void complete(PendingCall call, Value request) {
    call.request = request;
    call.incomplete = false;
    flushWanted = true;
  }

  /** An event for the handler. Without a session it is dropped. */
  void tell(Value event) {
    if (link != null) {
      link.add(new SessionMessage.Event(event));
      flushWanted = true;
    }
  }

  /** Has the next flush confirm what has settled, even if there is nothing else to send. */
  void confirm() {
    flushWanted = true;
  }

  /** A session began. Only calls that go ahead use it, until {@link #flow}. */
  void connect(Link session) {
    link = session;
    confirmed = 0;
  }

  void flow() {
    flowing = true;
    flushWanted = true;
  }

  /**
   * The session's owner has gone. Its last answers may still come, and calls in order wait for the
   * next.
   */
  void hold() {
    flowing = false;
  }

  /**
   * The session is over. Calls that can go to the next owner wait for one, and the rest reject.
   *
   * @param orderly the owner said that it did not run what it has not answered
   */
  void disconnect(BatonException why, boolean orderly) {
    link = null;
    barrier = null;
    flowing = false;
    List<PendingCall> lost = new ArrayList<>();
    // Going backwards: a call that ran again after a later one that cannot would be out of order.
    boolean resend = true;
    for (PendingCall call; (call = sent.pollLast()) != null; ) {
      call.sends -= orderly ? 1 : 0;
      if (call.delivery == Delivery.THIS_SESSION) {
        call.sends = 0;
        lost.add(call);
        continue;
      }
      resend = resend && (orderly || protocol.mayResend(call.request));
      if (resend) {
        waiting.addFirst(call);
      } else {
        lost.add(call);
      }
    }
    for (int i = lost.size() - 1; i >= 0; i--) {
      settle(lost.get(i), null, lost.get(i).qualify(why));
    }
  }

  /** The owner answered, with a value or an error. */
  void answer(double sequence, @Nullable Value value, @Nullable Throwable error) {
    PendingCall call = sent.peekFirst();
    if (call != null && call.sequence == sequence) {
      sent.pollFirst();
    } else {
      call = find(sent, sequence);
      sent.remove(call);
    }
    if (call != null) {
      settle(call, value, error);
    }
    flushWanted |= !waiting.isEmpty();
  }

  void noteEffort(SessionMessage.Effort effort) {
    PendingCall call = find(sent, effort.sequence());
    if (call != null) {
      call.ran = effort.ran();
      call.rows = effort.rows();
    }
  }

  /** Gives up every call. Later ones are taken as usual. */
  void abandonAll(BatonException why) {
    all().forEach(call -> abandon(call, call.qualify(why)));
    waiting.clear();
  }

  /** A worker went down. A call that it was in, and that saw another go down, is given up. */
  void crashed(double suspect, BatonException why) {
    for (PendingCall call : all()) {
      if (call.sends > 0 && ++call.crashes >= 2 && call.sequence == suspect) {
        abandon(call, call.qualify(why));
      }
    }
  }

  /** Rejects every call, for good. */
  void close(Throwable why) {
    List<PendingCall> calls = all();
    sent.clear();
    waiting.clear();
    for (PendingCall call : calls) {
      settle(call, null, why instanceof BatonException ours ? call.qualify(ours) : why);
    }
  }

  /** Sends what can go. Gives whether any call is now with the owner. */
  boolean flush(double now) {
    flushWanted = false;
    Link session = link;
    if (session == null) {
      return false;
    }
    while (flowing && sent.size() < WINDOW && !waiting.isEmpty()) {
      if (barrier != null && !barrier.result.isSettled()) {
        break;
      }
      PendingCall call = waiting.removeFirst();
      if (call.incomplete && !call.result.isSettled()) {
        waiting.addFirst(call);
        break;
      }
      barrier = call.delivery == Delivery.BARRIER ? call : null;
      if (!call.result.isSettled()) {
        send(session, call, now);
      }
    }
    double settledUpTo = settledUpTo();
    if (settledUpTo > confirmed) {
      confirmed = settledUpTo;
      session.add(new SessionMessage.Confirm(confirmed));
    }
    session.flush();
    return !sent.isEmpty();
  }

  private void send(Link session, PendingCall call, double now) {
    if (call.sequence == 0) {
      call.sequence = ++lastSequence;
    }
    session.add(
        new SessionMessage.Request(
            call.sequence,
            // A whole number is quicker to clone.
            Math.floor(call.ownersDeadline() - now),
            call.sends == 0 ? 0 : call.stamp,
            call.crashes,
            call.request));
    if (call.sends++ == 0) {
      call.stamp = protocol.stamp();
    }
    sent.add(call);
  }

  private double settledUpTo() {
    double lowest = lastSequence + 1;
    for (PendingCall call : sent) {
      // A long one must not hold up the writes that wait for a later read to be confirmed.
      lowest = call.delivery == Delivery.BACKGROUND ? lowest : Math.min(lowest, call.sequence);
    }
    for (PendingCall call : waiting) {
      if (call.sequence == 0) {
        break; // Those to be sent again are all at the front.
      }
      lowest = Math.min(lowest, call.sequence);
    }
    return lowest - 1;
  }

  /**
   * Gives up the calls whose time is up, each with the error for its timeout. Gives the next
   * deadline.
   */
  double expire(double now, Function<Double, BatonException> timedOut) {
    double next = Double.POSITIVE_INFINITY;
    for (PendingCall call : all()) {
      boolean open = !call.result.isSettled();
      if (open && call.deadline <= now) {
        abandon(call, call.qualify(timedOut.apply(call.timeout)));
      } else if (open) {
        next = Math.min(next, call.deadline);
      }
    }
    Queues.removeIf(waiting, call -> call.result.isSettled());
    return next;
  }

  /** Gives up a call, and tells the owner. */
  void abandon(PendingCall call, Throwable why) {
    if (call.sends > 0 && link != null && sent.remove(call)) {
      link.add(new SessionMessage.Cancel(call.sequence));
      flushWanted = true;
    }
    flushWanted |= call.incomplete;
    settle(call, null, why);
  }

  private void settle(PendingCall call, @Nullable Value value, @Nullable Throwable error) {
    if (call.result.isSettled()) {
      return;
    }
    unsettled--;
    unsettledOfSession -= call.delivery == Delivery.THIS_SESSION ? 1 : 0;
    call.onAbort.cancel();
    if (error == null) {
      call.result.resolve(value);
    } else {
      call.result.reject(error);
    }
  }

  private List<PendingCall> all() {
    List<PendingCall> calls = new ArrayList<>(sent);
    calls.addAll(waiting);
    return calls;
  }

  private static @Nullable PendingCall find(ArrayDeque<PendingCall> calls, double sequence) {
    for (PendingCall call : calls) {
      if (call.sequence == sequence) {
        return call;
      }
    }
    return null;
  }
}
