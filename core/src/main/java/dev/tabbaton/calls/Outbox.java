package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Queues;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's unsettled calls: their order, their batching, their deadlines and their resending. */
final class Outbox {
  /** What the outbox needs from its client. */
  interface Host {
    /** The error for a call that has waited this long. */
    BatonException timedOut(double timeout);

    /** A message is about to leave. */
    void sending();

    /** The last lasting call has settled. */
    void drained();
  }

  /** More calls than this wait here, so that one tab cannot bury the owner. */
  private static final int WINDOW = 2048;

  private static final int MAX_PENDING = 200_000;

  private final Clock clock;
  private final Host host;
  private final Protocol protocol;
  private final ArrayDeque<PendingCall> waiting = new ArrayDeque<>();
  private final ArrayDeque<PendingCall> sent = new ArrayDeque<>();
  private final Runnable flush = this::flush;
  private final Alarm alarm;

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
  private boolean flushScheduled;
  private int unsettled;
  private int unsettledOfSession;
  private double lastSequence;
  private double confirmed;

  Outbox(Clock clock, Host host, Protocol protocol) {
    this.protocol = protocol;
    this.clock = clock;
    this.host = host;
    alarm = new Alarm(clock, this::expire);
  }

  boolean isEmpty() {
    return unsettled == 0;
  }

  /** Whether any call is unsettled that could outlive the session. */
  boolean hasLastingCalls() {
    return unsettled > unsettledOfSession;
  }

  Promise<Value> add(Value request, Wait wait, Delivery delivery) {
    // A commit is let through, as the calls that fill the outbox may be waiting behind it.
    if (unsettled >= MAX_PENDING && delivery != Delivery.AHEAD && delivery != Delivery.BACKGROUND) {
      return Promise.rejected(full);
    }
    double now = clock.now();
    PendingCall call = new PendingCall(request, delivery, wait.timeout(), now);
    unsettled++;
    unsettledOfSession += delivery == Delivery.THIS_SESSION ? 1 : 0;
    Signal signal = wait.signal();
    if (signal != null) {
      call.onAbort = signal.onAbort(reason -> abandon(call, reason));
    }
    if (!call.result.isSettled()) {
      if (delivery.goesAhead() && link != null) {
        send(link, call, now);
      } else {
        waiting.add(call);
      }
      alarm.ringBy(call.deadline);
      scheduleFlush();
    }
    return call.result;
  }

  /** A session began. Only calls that go ahead use it, until {@link #flow}. */
  void connect(Link session) {
    link = session;
    confirmed = 0;
  }

  void flow() {
    flowing = true;
    scheduleFlush();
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
    if (!waiting.isEmpty()) {
      scheduleFlush();
    }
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
    alarm.cancel();
    List<PendingCall> calls = all();
    sent.clear();
    waiting.clear();
    for (PendingCall call : calls) {
      settle(call, null, why instanceof BatonException ours ? call.qualify(ours) : why);
    }
  }

  void scheduleFlush() {
    if (!flushScheduled && link != null) {
      flushScheduled = true;
      clock.microtask(flush);
    }
  }

  private void flush() {
    flushScheduled = false;
    Link session = link;
    if (session == null) {
      return;
    }
    double now = clock.now();
    while (flowing && sent.size() < WINDOW && !waiting.isEmpty()) {
      if (barrier != null && !barrier.result.isSettled()) {
        break;
      }
      PendingCall call = waiting.removeFirst();
      barrier = call.delivery == Delivery.BARRIER ? call : null;
      if (!call.result.isSettled()) {
        send(session, call, now);
      }
    }
    double settledUpTo = settledUpTo();
    if (settledUpTo > confirmed) {
      confirmed = settledUpTo;
      session.add(Wire.CONFIRM).add(confirmed);
    }
    session.flush();
    if (!sent.isEmpty()) {
      host.sending();
    }
  }

  private void send(Link session, PendingCall call, double now) {
    if (call.sequence == 0) {
      call.sequence = ++lastSequence;
    }
    session
        .add(Wire.CALL)
        .add(call.sequence)
        .add(call.ownersDeadline() - now)
        .add(call.sends == 0 ? 0 : call.stamp)
        .add(call.crashes)
        .add(call.request);
    if (call.sends++ == 0) {
      call.stamp = protocol.stamp();
    }
    sent.add(call);
  }

  private double settledUpTo() {
    double lowest = lastSequence + 1;
    for (PendingCall call : sent) {
      lowest = Math.min(lowest, call.sequence);
    }
    for (PendingCall call : waiting) {
      if (call.sequence == 0) {
        break; // Those to be sent again are all at the front.
      }
      lowest = Math.min(lowest, call.sequence);
    }
    return lowest - 1;
  }

  private void expire() {
    double now = clock.now();
    for (PendingCall call : all()) {
      if (call.deadline <= now) {
        abandon(call, call.qualify(host.timedOut(call.timeout)));
      } else if (!call.result.isSettled()) {
        alarm.ringBy(call.deadline);
      }
    }
    Queues.removeIf(waiting, call -> call.result.isSettled());
  }

  private void abandon(PendingCall call, Throwable why) {
    if (call.sends > 0 && link != null && sent.remove(call)) {
      link.add(Wire.CANCEL).add(call.sequence);
      scheduleFlush();
    }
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
    if (!hasLastingCalls()) {
      host.drained();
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
