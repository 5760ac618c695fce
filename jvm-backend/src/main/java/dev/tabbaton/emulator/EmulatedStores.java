package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.internal.IdbDatabase;
import dev.tabbaton.emulator.internal.IndexedDb;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The port to named stores of records. The disk's I/O errors strike their transactions too. */
final class EmulatedStores implements RecordStores {
  private final Context context;
  private final Values values;
  private final IndexedDb indexedDb;

  EmulatedStores(Context context, Values values, IndexedDb indexedDb) {
    this.context = context;
    this.values = values;
    this.indexedDb = indexedDb;
  }

  @Override
  public Promise<List<String>> names() {
    return call(() -> indexedDb.existing().stream().map(each -> each.name).toList());
  }

  @Override
  public Promise<Void> make(String name) {
    IdbDatabase database = indexedDb.named(name);
    return call(() -> database.version = Math.max(1, database.version)).toVoid();
  }

  @Override
  public Store open(String name) {
    return new Opened(indexedDb.named(name));
  }

  @Override
  public Promise<Void> remove(String name) {
    IdbDatabase database = indexedDb.named(name);
    if (database.leaksConnection) {
      context.world().count("a deletion hangs behind a dead worker's connection");
      database.isBeingDeleted = true;
      return new Promise<>();
    }
    return call(() -> database.delete(context)).toVoid();
  }

  private <T> Promise<T> call(Supplier<T> work) {
    Promise<T> result = new Promise<>();
    context.world().storageCall(context, work, result::resolve, result::reject);
    return result;
  }

  private final class Opened extends EmulatedRecords implements Store {
    private final IdbDatabase database;
    private int underWay;

    Opened(IdbDatabase database) {
      super(context, values, database);
      this.database = database;
      context.world().disk().setStoreOpen(context, true);
      context.onDeath(
          () ->
              database.leaksConnection |=
                  underWay > 0 && context.world().profile() == Profile.WEBKIT);
    }

    @Override
    <T extends @Nullable Object> Promise<T> transact(Supplier<T> work) {
      if (database.isBeingDeleted) {
        return new Promise<>();
      }
      underWay++;
      return super.transact(
              () -> {
                checkDatabase();
                failAtRandom();
                T result = work.get();
                failAtRandom(); // As when the connection is lost after a commit.
                return result;
              })
          .always(() -> underWay--);
    }

    /** Clearing site data also aborts a transaction that is about to commit. */
    @Override
    void checkDatabase() {
      if (database.version == 0) {
        throw new PlatformException(
            PlatformException.NOT_FOUND, "There is no \"" + database.name + "\".");
      }
    }

    private void failAtRandom() {
      if (context.world().disk().takeIoError()) {
        context.world().count("an IndexedDB transaction meets an I/O error");
        throw new PlatformException("UnknownError", "The connection to IndexedDB was lost.");
      }
    }

    @Override
    public Promise<Void> clear() {
      return erase();
    }

    @Override
    public void close() {
      context.world().disk().setStoreOpen(context, false);
    }
  }
}
