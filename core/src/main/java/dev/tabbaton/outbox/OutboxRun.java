package dev.tabbaton.outbox;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.upload.Transport.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One tab's turn, under the outbox's lock: it pushes all that is pending, and then pulls. */
final class OutboxRun {
  /** So many entries are read at once, and leave the queue in one commit. */
  private static final int AT_ONCE = 200;

  /**
   * What was read is used for no longer than this. So the count of pending entries keeps up, and a
   * tab that was stopped and lost its lock sends nothing that others have dealt with since.
   */
  private static final double FRESH_FOR = 200;

  private final Platform platform;
  private final Clock clock;
  private final OutboxStore store;
  private final OutboxOptions options;
  private final Signal stop;
  private final Function<Integer, Promise<@Nullable Head>> next;
  private List<QueuedEdit> accepted = new ArrayList<>();

  /** {@code next} reads up to so many entries, or gives null if nothing is due. */
  OutboxRun(
      Platform platform,
      OutboxStore store,
      OutboxOptions options,
      Signal stop,
      Function<Integer, Promise<@Nullable Head>> next) {
    this.platform = platform;
    this.clock = platform.clock();
    this.store = store;
    this.options = options;
    this.stop = stop;
    this.next = next;
  }

  /** The server's failures are stored. It rejects only with the database's. */
  Promise<Void> run() {
    return Promise.loop(
        () -> {
          double began = clock.now();
          return next.apply(AT_ONCE)
              .then(
                  head ->
                      head == null || stop.isAborted()
                          ? Promise.resolved(false)
                          : (head.pending() > 0 ? push(head, began) : pull(head))
                              .map(done -> !stop.isAborted()));
        });
  }

  private Promise<Void> push(Head head, double began) {
    Subscription timer = clock.after(FRESH_FOR, this::acknowledge);
    int[] at = {0};
    return Promise.loop(
            () -> {
              QueuedEdit entry = head.entries().get(at[0]++);
              return push(head, entry, at[0] > 1)
                  .map(
                      goesOn ->
                          goesOn
                              && at[0] < head.entries().size()
                              && clock.now() - began < FRESH_FOR
                              && !stop.isAborted());
            })
        .always(timer::cancel)
        .then(done -> acknowledge());
  }

  /** Gives whether the entry has left the queue, or is about to. */
  private Promise<Boolean> push(Head head, QueuedEdit entry, boolean afterProgress) {
    return request("push", signal -> options.push().push(entry, signal).toVoid())
        .map(done -> accepted.add(entry))
        .recover(
            error ->
                acknowledge()
                    .then(done -> failed(head, entry, error, afterProgress))
                    .map(noted -> !mayPass(error)));
  }

  /**
   * A conflict is about the edit here. It passes only in an upload, where it is about an offset.
   */
  private static boolean mayPass(Throwable error) {
    return !(error instanceof Refusal refusal) || (refusal.mayPass() && refusal.status() != 409);
  }

  private Promise<Void> acknowledge() {
    List<QueuedEdit> entries = accepted;
    accepted = new ArrayList<>();
    return store.acknowledge(entries);
  }

  private Promise<Void> pull(Head head) {
    OutboxOptions.Pull pull = options.pull();
    if (pull == null) {
      return store.finish(head);
    }
    return request("pull", signal -> pull.fetch(head.cursor(), signal))
        .then(
            page -> {
              if (page.more() && page.cursor().equals(head.cursor())) {
                throw new BatonException(
                    Code.MISUSE,
                    "A pull gave \"more\" with the cursor that it was given, so it would never end.");
              }
              return store.commit(head, page);
            })
        // A change of owner rolls the page back, which is no fault of the server's.
        .recover(
            error ->
                BatonException.is(error, Code.OWNER_LOST)
                    ? Promise.done()
                    : failed(head, null, error, false));
  }

  /** It settles by the deadline, whether or not the call heeds its signal. */
  private <T extends @Nullable Object> Promise<T> request(
      String what, Function<Signal, Promise<T>> call) {
    Signal signal = new Signal();
    Subscription onStop = stop.onAbort(signal::abort);
    Subscription deadline =
        clock.after(
            options.timeout(),
            () ->
                signal.abort(
                    new BatonException(
                        Code.TIMEOUT,
                        "The outbox's "
                            + what
                            + " had no answer within "
                            + (int) options.timeout()
                            + " ms.")));
    return Delays.unless(signal, Promise.attempt(() -> call.apply(signal)))
        .always(deadline::cancel)
        .always(onStop::cancel);
  }

  /**
   * A refusal is stored before the next entry goes. Otherwise a crash could let it in out of turn.
   */
  private Promise<Void> failed(
      Head head, @Nullable QueuedEdit entry, Throwable error, boolean afterProgress) {
    if (stop.isAborted()) {
      return Promise.done();
    }
    Refusal refusal = error instanceof Refusal given ? given : null;
    boolean mayPass = mayPass(error);
    if (entry != null && !mayPass) {
      return store.setAside(entry, error);
    }
    double backOff =
        mayPass ? Delays.afterFailures(platform, afterProgress ? 0 : head.failures()) : 0;
    return store.noteFailure(
        head, entry, error, mayPass, backOff, refusal == null ? 0 : refusal.retryAfter());
  }
}
