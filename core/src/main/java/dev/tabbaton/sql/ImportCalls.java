package dev.tabbaton.sql;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.client.Client;
import dev.tabbaton.internal.files.StorageErrors;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The client's side of imports. A stream can be read only once, so it is gathered into a blob
 * first, which any number of owners can read.
 */
final class ImportCalls {
  private final Values values;
  private final Client client;

  /** Of the imports that have not settled. */
  private final Map<Integer, Meter> meters = new HashMap<>();

  private int lastId;

  ImportCalls(Values values, Client client) {
    this.values = values;
    this.client = client;
  }

  /** The call takes its place in the order now, even if the file is still to come. */
  Promise<Void> send(Promise<Blob> file, Wait wait, Meter meter) {
    int id = ++lastId;
    meters.put(id, meter);
    Promise<Value> request =
        file.map(blob -> values.list().add(Op.IMPORT).add(0).add(values.blob(blob)).add(id));
    return client
        .callWhen(request, wait)
        .always(() -> meters.remove(id))
        .then(imported -> file)
        .then(
            blob -> {
              meter.reach(blob.size(), blob.size());
              return Promise.done();
            });
  }

  Promise<Void> send(Supplier<Promise<byte[]>> chunks, Wait wait, Meter meter) {
    Promise<Blob> file = new Promise<>();
    Promise<Void> imported = send(file, wait, meter);
    long[] done = {0};
    Supplier<Promise<byte[]>> next =
        () -> {
          Promise<byte[]> chunk =
              imported.isSettled() ? Promise.resolved(new byte[0]) : Promise.attempt(chunks);
          chunk.listen(
              bytes -> {
                done[0] += bytes.length;
                if (!imported.isSettled()) {
                  meter.reach(done[0], Progress.UNKNOWN);
                }
              },
              // The browser would put an error of its own in the place of the stream's.
              file::reject);
          return chunk;
        };
    values
        .gather(next)
        .listen(file::resolve, error -> file.reject(StorageErrors.of(error, "keep", "the import")));
    return imported;
  }

  /** An {@link Op#COPIED} from the owner. */
  void receive(Value event) {
    Meter meter = meters.get(event.at(1).asInt());
    if (meter != null) {
      meter.reach((long) event.at(2).asNumber(), (long) event.at(3).asNumber());
    }
  }
}
