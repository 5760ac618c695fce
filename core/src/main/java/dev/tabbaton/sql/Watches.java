package dev.tabbaton.sql;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.client.Client;
import dev.tabbaton.internal.client.Delivery;
import dev.tabbaton.internal.sql.wire.Delta;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of live queries. The owner says once that a result may have changed, and the
 * client asks again. So each has one read in flight at most, and bursts coalesce.
 */
final class Watches {
  private static final double FIRST_PAUSE = 1_000;
  private static final double LONGEST_PAUSE = 60_000;

  private final Platform platform;
  private final Client client;
  private final Wait wait;
  private final Map<Integer, Watch> watches = new LinkedHashMap<>();
  private int lastId;

  Watches(Platform platform, Client client, Wait wait) {
    this.platform = platform;
    this.client = client;
    this.wait = wait;
  }

  Subscription add(
      String sql, Value parameters, Consumer<byte[]> listener, Consumer<Throwable> onError) {
    int id = ++lastId;
    Watch watch = new Watch(id, sql, parameters, listener, onError);
    watches.put(id, watch);
    watch.refresh();
    return () -> {
      watch.stop();
      if (watches.remove(id) != null) {
        watch.unwatch();
      }
    };
  }

  void changed(int id) {
    Watch watch = watches.get(id);
    if (watch != null) {
      watch.refresh();
    }
  }

  /** A new session knows of no watch, and anything may have changed since the last one. */
  void renew() {
    for (Watch watch : new ArrayList<>(watches.values())) {
      // One whose read broke the last owner's files rests first, or it would never let an owner be.
      if (!watch.reading && !watch.resting) {
        watch.refresh();
      }
    }
  }

  /** The connection is over. Each watch hears why. */
  void end(Throwable why) {
    for (Watch watch : new ArrayList<>(watches.values())) {
      watch.tell(() -> watch.onError.accept(why));
      watch.stop();
    }
    watches.clear();
  }

  private final class Watch {
    final int id;
    final String sql;
    final Value parameters;
    final Consumer<byte[]> listener;
    final Consumer<Throwable> onError;
    byte @Nullable [] shown;
    boolean hasLastReply;
    boolean reading;
    boolean stale;
    boolean stopped;
    boolean resting;
    private Subscription retry = Subscription.NONE;
    private double pause = FIRST_PAUSE;

    Watch(
        int id,
        String sql,
        Value parameters,
        Consumer<byte[]> listener,
        Consumer<Throwable> onError) {
      this.id = id;
      this.sql = sql;
      this.parameters = parameters;
      this.listener = listener;
      this.onError = onError;
    }

    void stop() {
      stopped = true;
      retry.cancel();
    }

    void refresh() {
      stale = reading;
      resting = false;
      retry.cancel();
      if (!reading && !stopped) {
        reading = true;
        Values values = platform.values();
        Value request =
            values
                .list()
                .add(Op.WATCH)
                .add(0)
                .add(sql)
                .add(parameters)
                .add(id)
                .add(values.bool(hasLastReply));
        hasLastReply = false;
        client.call(request, wait, Delivery.BACKGROUND).listen(this::show, this::fail);
      }
    }

    /** A read that is still on its way would set the watch again, so this waits for it. */
    void unwatch() {
      if (!reading) {
        client.tell(platform.values().list().add(Op.UNWATCH).add(id));
      }
    }

    private void show(Value result) {
      pause = FIRST_PAUSE;
      hasLastReply = true;
      byte[] packed =
          result.kind() == Value.Kind.BYTES
              ? result.asBytes()
              : result.isNull()
                  ? Objects.requireNonNull(shown)
                  : Delta.apply(Objects.requireNonNull(shown), result.at(0).asBytes());
      if (!Arrays.equals(packed, shown)) {
        shown = packed;
        tell(() -> listener.accept(packed));
      }
      next();
    }

    private void fail(Throwable error) {
      Code code = error instanceof BatonException ours ? ours.code() : null;
      if (code == Code.OWNER_LOST) {
        stale = true; // It slept so long that it could not be sent again, but a new read can.
      } else {
        shown = null;
        tell(() -> onError.accept(error));
        // A worker that would not start gives that code too, to a call that has waited in vain.
        boolean waited =
            code == Code.WORKER_FAILED
                && ((BatonException) error).getMessage().startsWith(Client.TIMED_OUT);
        if (code == Code.WORKER_FAILED && !waited) {
          stop(); // It would bring down every later owner too.
        } else if (waited || code == Code.TIMEOUT || code == Code.FILE_BUSY) {
          // Unless SQLite stopped it, it never ran, so no owner will say when to ask again.
          stale |= ((BatonException) error).sqliteCode() == null && wait.timeout() > 0;
        } else if (code == Code.STORAGE_UNAVAILABLE && !stopped && client.refusal() == null) {
          resting = true;
          retry = platform.clock().after(pause, this::refresh);
          pause = Math.min(2 * pause, LONGEST_PAUSE);
        }
      }
      next();
    }

    private void next() {
      reading = false;
      if (stopped) {
        unwatch();
      } else if (stale) {
        refresh();
      }
    }

    void tell(Runnable callback) {
      try {
        if (!stopped) {
          callback.run();
        }
      } catch (RuntimeException e) {
        platform.report(e);
      }
    }
  }
}
