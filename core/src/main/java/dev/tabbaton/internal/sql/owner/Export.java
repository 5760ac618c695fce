package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.Overlay;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Values;
import java.util.function.Function;

/**
 * Sends a client an ordinary SQLite file of the database. A second connection cleans it up on
 * overlays of the live files, so an export needs none of the site's storage, and leaves nothing
 * there.
 */
final class Export {
  private static final int CHUNK = 1 << 20;

  /** How many chunks may be on their way, and so in memory. */
  private static final int WINDOW = 8;

  /**
   * Every tab waits for an export, so a client that takes no chunk for this long gets the rest
   * anyway.
   */
  private static final double PATIENCE = 2_000;

  private final Call call;
  private final OpenDatabase db;
  private final OwnerContext owner;
  private final Copier copier;
  private Promise<Void> turn = Promise.done();
  private int credit = WINDOW;
  private long sent;

  Export(Call call, OpenDatabase db, OwnerContext owner, Copier copier) {
    this.call = call;
    this.db = db;
    this.owner = owner;
    this.copier = copier;
  }

  Promise<Void> send(Store live, Function<Store, Sqlite> opener) {
    // Whatever stays in the log ends up in the overlay, which is in memory.
    Room.ifRoom(db.sqlite::backfill);
    SyncFile main = new Overlay(live.main());
    Sqlite copy =
        opener.apply(new Store(main, new Overlay(live.wal()), new Overlay(live.journal())));
    long size;
    try {
      Receipts.removeFrom(copy);
      copy.checkpoint();
      size = (long) (copy.number("PRAGMA page_count") * copy.number("PRAGMA page_size"));
    } finally {
      copy.connection.close();
    }
    // These two bytes say "no WAL", so that it opens anywhere, read-only or in memory too.
    main.write(new byte[] {1, 1}, 0, 2, 18);
    return Promise.loop(() -> sendChunk(main, size));
  }

  private Promise<Boolean> sendChunk(SyncFile file, long size) {
    copier.checkWanted();
    byte[] chunk = new byte[(int) Math.min(CHUNK, size - sent)];
    Copier.readFully(file, chunk, chunk.length, sent);
    Values values = db.values;
    call.session()
        .emit(
            values
                .list()
                .add(Op.CHUNK)
                .add(call.request().at(2))
                .add((double) sent)
                .add((double) size)
                .add(values.bytes(chunk)));
    owner.flush();
    sent += chunk.length;
    Promise<Void> next = new Promise<>();
    turn = next;
    if (--credit > 0 || sent == size) {
      db.clock.nextTask(() -> next.resolve(null));
    } else {
      Runnable giveUp =
          () -> {
            credit = Integer.MAX_VALUE / 2;
            next.resolve(null);
          };
      next.always(db.clock.after(PATIENCE, giveUp)::cancel);
    }
    return next.map(now -> sent < size);
  }

  /** The client has taken a chunk, or has stopped waiting. */
  void proceed() {
    if (credit++ == 0) {
      turn.resolve(null);
    }
  }
}
