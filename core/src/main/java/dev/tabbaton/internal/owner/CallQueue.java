package dev.tabbaton.internal.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.util.Alarm;
import dev.tabbaton.internal.util.Queues;
import dev.tabbaton.internal.wire.Hindrance;
import dev.tabbaton.platform.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Calls that wait for the handler: in order for each client, and with clients taking turns. */
public final class CallQueue {
  /**
   * A refusal can reach a slow tab after the call's own timer. So from this long before a deadline,
   * the tabs are told what is in the way.
   */
  private static final double NOTICE = 1_000;

  private static final double NOTICE_EVERY = 200;

  private final ArrayDeque<Session> turns = new ArrayDeque<>();

  /** Sessions whose next call waits for a confirmation, and which meanwhile take no turns. */
  private final List<Session> parked = new ArrayList<>();

  private final List<Session> passed = new ArrayList<>();

  /** Calls that wait out of turn, oldest first, while later calls of their sessions go on. */
  private final List<Call> aside = new ArrayList<>();

  private final Clock clock;
  private final String label;
  private final Alarm alarm;
  private final Consumer<@Nullable Hindrance> notice;
  private boolean noticeStands;
  private @Nullable Call suspect;
  private boolean suspectIsNew;
  private boolean paused;
  private boolean yielding;
  private @Nullable Function<Call, @Nullable Hindrance> inTheWay;
  private double earliest = Double.POSITIVE_INFINITY;

  /** {@code alarm} should lead to {@link #expire}. */
  CallQueue(Clock clock, String label, Alarm alarm, Consumer<@Nullable Hindrance> notice) {
    this.clock = clock;
    this.label = label;
    this.alarm = alarm;
    this.notice = notice;
  }

  public boolean isEmpty() {
    return turns.isEmpty();
  }

  /**
   * The next call that still has time at {@code now}, left in the queue. A suspect is held until
   * the page has heard its name, since a worker's last words can be lost with it.
   */
  public @Nullable Call peek(double now) {
    return yielding ? null : peekEvenIfYielding(now);
  }

  /** Whether the owner wants to let go, so that no call should begin that could keep it. */
  public boolean isYielding() {
    return yielding;
  }

  public @Nullable Call peekEvenIfYielding(double now) {
    while (!paused && suspect == null && !turns.isEmpty()) {
      Call call = turns.getFirst().queued.getFirst();
      if (call.deadline() <= now) {
        timeOut(call);
        remove();
      } else if (call.suspect) {
        suspect = call;
        suspectIsNew = true;
      } else {
        return call;
      }
    }
    return null;
  }

  /** Takes out the call that {@link #peek} gave. */
  public void remove() {
    Session session = turns.removeFirst();
    session.queued.removeFirst();
    if (!session.queued.isEmpty()) {
      turns.add(session);
    } else if (turns.isEmpty() && parked.isEmpty() && passed.isEmpty() && aside.isEmpty()) {
      earliest = Double.POSITIVE_INFINITY;
      inTheWay = null;
    }
  }

  /** Makes a call that was taken out, and has left nothing behind, the next one again. */
  public void putBack(Call call) {
    if (call.isAbandoned()) {
      return;
    }
    Session session = call.session();
    session.queued.addFirst(call);
    parked.remove(session);
    passed.remove(session);
    Queues.removeIf(turns, each -> each == session);
    turns.addFirst(session);
    earliest = Math.min(earliest, call.deadline());
  }

  /**
   * The next call has to wait, and those of other sessions come up instead, until {@link #rewind}.
   */
  public void passOver() {
    passed.add(turns.removeFirst());
  }

  /** The next call has to wait until {@link #takeBack}, and its session's later ones need not. */
  public void setAside() {
    aside.add(turns.getFirst().queued.getFirst());
    remove();
  }

  public List<Call> aside() {
    return aside;
  }

  /** Makes the calls that were set aside the next ones. */
  public void takeBack() {
    while (!aside.isEmpty()) {
      putBack(aside.remove(aside.size() - 1));
    }
  }

  /** Call it before the task ends. */
  public void rewind() {
    while (!passed.isEmpty()) {
      turns.addFirst(passed.remove(passed.size() - 1));
    }
  }

  /** Holds back the next call's session until it confirms up to this sequence number. */
  public void parkUntilConfirmed(double sequence) {
    Session session = turns.removeFirst();
    parked.add(session);
    session.remind(sequence);
    alarm.ringBy(earliest);
  }

  void unpark(Session session) {
    if (parked.remove(session)) {
      turns.add(session);
    }
  }

  void setYielding(boolean wish) {
    yielding = wish;
  }

  /** While it is paused, it gives no call at all. */
  void setPaused(boolean pause) {
    paused = pause;
  }

  /**
   * The handler cannot run calls for now. One that runs out of time is told what {@code why} gives
   * for it then.
   */
  public void holdFor(Function<Call, @Nullable Hindrance> why) {
    inTheWay = why;
    setAlarm();
  }

  /** The suspect that {@link #peek} has come to, once. */
  @Nullable Call takeSuspect() {
    Call found = suspectIsNew ? suspect : null;
    suspectIsNew = false;
    return found;
  }

  void admitSuspect() {
    if (suspect != null) {
      suspect.suspect = false;
      suspect = null;
    }
  }

  void add(Call call) {
    Session session = call.session();
    if (session.queued.isEmpty()) {
      turns.add(session);
    }
    session.queued.add(call);
    earliest = Math.min(earliest, call.deadline());
  }

  /** Whether any of the session's calls matched. */
  boolean drop(Session session, Predicate<Call> which) {
    boolean dropped = Queues.removeIf(session.queued, which);
    dropped |= aside.removeIf(call -> call.session() == session && which.test(call));
    if (session.queued.isEmpty()) {
      Queues.removeIf(turns, each -> each == session);
      parked.remove(session);
      passed.remove(session);
    }
    return dropped;
  }

  /** Refuses the calls whose time is up. */
  void expire() {
    double now = clock.now();
    earliest = Double.POSITIVE_INFINITY;
    List<Session> waiting = new ArrayList<>(turns);
    waiting.addAll(parked);
    List<Call> endingSoon = new ArrayList<>();
    Predicate<Call> expires =
        call -> {
          if (endingSoon.isEmpty() && call.deadline() - NOTICE <= now) {
            endingSoon.add(call);
          }
          if (call.deadline() <= now) {
            timeOut(call);
            return true;
          }
          earliest = Math.min(earliest, call.deadline());
          return false;
        };
    aside.removeIf(expires);
    waiting.forEach(session -> drop(session, expires));
    giveNotice(endingSoon.isEmpty() ? null : inTheWayOf(endingSoon.get(0)));
    setAlarm();
  }

  private void giveNotice(@Nullable Hindrance found) {
    if (found != null || noticeStands) {
      notice.accept(found);
    }
    noticeStands = found != null;
  }

  private void setAlarm() {
    double soon = clock.now() + NOTICE_EVERY;
    alarm.ringBy(Math.min(earliest, noticeStands ? soon : Math.max(soon, earliest - NOTICE)));
  }

  private @Nullable Hindrance inTheWayOf(Call call) {
    return inTheWay == null ? null : inTheWay.apply(call);
  }

  private void timeOut(Call call) {
    Hindrance found = inTheWayOf(call);
    String why =
        found == null
            ? "Earlier calls took too long."
            : found.describe(call.session().source(), clock.now());
    call.refuse(new BatonException(Code.TIMEOUT, "Timed out waiting for " + label + ". " + why));
  }
}
