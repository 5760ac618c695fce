package dev.tabbaton.sql;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.client.Client;
import dev.tabbaton.internal.client.Delivery;
import dev.tabbaton.internal.files.StorageErrors;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of exports. The blob is made here, from chunks, so that it does not depend on
 * the owner's worker, and lives for as long as the app keeps it.
 */
final class Downloads {
  /** A larger file is left to the browser to keep on disk. */
  private static final int IN_MEMORY = 32 << 20;

  private final Values values;
  private final Client client;

  /** By export. There is none until its first chunk has come. */
  private final Map<Integer, @Nullable Download> downloads = new HashMap<>();

  private final Map<Integer, Meter> meters = new HashMap<>();
  private int lastId;

  Downloads(Values values, Client client) {
    this.values = values;
    this.client = client;
  }

  Promise<Blob> export(Wait wait, Meter meter) {
    int id = ++lastId;
    downloads.put(id, null);
    meters.put(id, meter);
    // It has no receipt, so if it is sent again, no later write of ours may have run.
    return client
        .call(values.list().add(Op.EXPORT).add(0).add(id), wait, Delivery.BARRIER)
        .then(sent -> Objects.requireNonNull(downloads.get(id)).end())
        .always(() -> drop(id))
        .always(() -> meters.remove(id));
  }

  void receive(Value chunk) {
    int id = chunk.at(1).asInt();
    if (downloads.containsKey(id) && chunk.at(2).asNumber() == 0) {
      drop(id);
      downloads.put(id, new Download(id, chunk.at(3).asNumber() > IN_MEMORY));
    }
    Download download = downloads.get(id);
    if (download != null) {
      download.add(chunk.at(4));
      long done = (long) chunk.at(2).asNumber() + chunk.at(4).asBytes().length;
      Objects.requireNonNull(meters.get(id)).reach(done, (long) chunk.at(3).asNumber());
    }
  }

  private void drop(int id) {
    Download download = downloads.remove(id);
    if (download != null) {
      download.chunks.clear();
      download.add(values.bytes(new byte[0]));
    }
  }

  private final class Download {
    final ArrayDeque<Value> chunks = new ArrayDeque<>();
    private final int id;
    private final @Nullable Promise<Blob> streamed;
    private Promise<Void> arrival = Promise.done();

    Download(int id, boolean large) {
      this.id = id;
      streamed = large ? values.gather(this::take) : null;
    }

    /** An empty chunk is the last. */
    void add(Value chunk) {
      chunks.add(chunk);
      if (streamed == null) {
        acknowledge();
      }
      arrival.resolve(null);
    }

    private Promise<byte[]> take() {
      arrival = chunks.isEmpty() ? new Promise<>() : Promise.done();
      return arrival.map(
          arrived -> {
            acknowledge();
            return chunks.removeFirst().asBytes();
          });
    }

    private void acknowledge() {
      client.tell(values.list().add(Op.CHUNK).add(id));
    }

    Promise<Blob> end() {
      if (streamed == null) {
        return Promise.resolved(values.join(new ArrayList<>(chunks)));
      }
      add(values.bytes(new byte[0]));
      return streamed.recover(
          error -> Promise.rejected(StorageErrors.of(error, "keep", "the export")));
    }
  }
}
