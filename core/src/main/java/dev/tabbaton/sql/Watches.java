package dev.tabbaton.sql;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.calls.Client;
import dev.tabbaton.calls.Delivery;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sql.wire.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of live queries. The owner says once that a result may have changed, and the
 * client asks again. So each has one read in flight at most, and bursts coalesce.
 */
final class Watches {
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
    Values values = platform.values();
    int id = ++lastId;
    Value request = values.list().add(Op.WATCH).add(0).add(sql).add(parameters).add(id);
    Watch watch = new Watch(request, listener, onError);
    watches.put(id, watch);
    watch.refresh();
    return () -> {
      watch.stopped = true;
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
      if (!watch.reading) {
        watch.refresh();
      }
    }
  }

  /** The connection is over. Each watch hears why, unless it was simply closed. */
  void end(@Nullable Throwable why) {
    for (Watch watch : new ArrayList<>(watches.values())) {
      if (why != null) {
        watch.tell(() -> watch.onError.accept(why));
      }
      watch.stopped = true;
    }
    watches.clear();
  }

  private final class Watch {
    final Value request;
    final Consumer<byte[]> listener;
    final Consumer<Throwable> onError;
    byte @Nullable [] shown;
    boolean reading;
    boolean stale;
    boolean stopped;

    Watch(Value request, Consumer<byte[]> listener, Consumer<Throwable> onError) {
      this.request = request;
      this.listener = listener;
      this.onError = onError;
    }

    void refresh() {
      stale = reading;
      if (!reading && !stopped) {
        reading = true;
        client.call(request, wait, Delivery.IN_ORDER).listen(this::show, this::fail);
      }
    }

    /** A read that is still on its way would set the watch again, so this waits for it. */
    void unwatch() {
      if (!reading) {
        client.tell(platform.values().list().add(Op.UNWATCH).add(request.at(4)));
      }
    }

    private void show(Value result) {
      byte[] packed = result.asBytes();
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
        // It never ran, so no owner will say when to ask again.
        stale |=
            (code == Code.TIMEOUT || code == Code.FILE_BUSY)
                && ((BatonException) error).sqliteCode() == null
                && wait.timeout() > 0;
        tell(() -> onError.accept(error));
        stopped |= code == Code.WORKER_FAILED; // It would bring down every later owner too.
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
