package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.FileSet;
import dev.tabbaton.internal.files.Scratch;
import dev.tabbaton.internal.files.StorageErrors;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.wire.Layout;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves the whole database in and out.
 *
 * <p>An import is built in the staging file, and takes effect when a seal is added to its end and
 * flushed. Copying it over the main file can then be repeated by any later owner.
 */
final class Backups {
  private static final String SEAL = "tab-baton seal 1";

  private final Platform platform;
  private final Values values;
  private final Sqlite.Context context;
  private final Scratch scratch;
  private final Value pragmas;
  private final OwnerContext owner;
  private final Durability durability;
  private final Store live;
  private final SyncFile staging;
  private @Nullable Call current;
  private @Nullable Copier currentCopier;
  private @Nullable Export export;
  private boolean replacing;

  Backups(
      Platform platform,
      SqlEngine engine,
      Value pragmas,
      OwnerContext owner,
      Durability durability) {
    this.durability = durability;
    this.pragmas = pragmas;
    this.platform = platform;
    this.values = platform.values();
    context = new Sqlite.Context(engine, values, platform.clock(), owner);
    scratch = new Scratch(owner.files().get(Layout.SCRATCH), context::showLife);
    engine.useTemporaryFiles(scratch::open);
    this.owner = owner;
    live = Store.in(owner.files(), Layout.MAIN);
    staging = owner.files().get(Layout.STAGING);
  }

  /** Whether the old connection is closed, and sessions are about to be dismissed. */
  boolean isReplacing() {
    return replacing;
  }

  /** Finishes a sealed import or drops an unsealed one, and opens the database. */
  Promise<OpenDatabase> recover() {
    return installStaged()
        .map(
            installed -> {
              if (live.main().size() == 0 && live.wal().size() > 0) {
                live.dropLogs(); // A deletion got no further than the main file.
              }
              RoomyFile main = RoomyFile.main(live.main());
              RoomyFile log = RoomyFile.log(live.wal());
              Sqlite sqlite = open(new Store(main, log, live.journal()), pragmas);
              return new OpenDatabase(
                  platform, owner, durability, sqlite, new Room(sqlite, main, log, scratch));
            });
  }

  /**
   * Stops the backup under way if nobody waits for it any more, and it has not taken effect. A
   * client that sends its import again can then be told truly that it has not run.
   */
  void abandon(Predicate<Call> which) {
    if (current != null && currentCopier != null && which.test(current)) {
      currentCopier.stop();
      if (export != null) {
        export.proceed();
      }
    }
  }

  /** This client has taken a chunk of that export. */
  void chunkTaken(Session session, int id) {
    if (export != null
        && current != null
        && current.session() == session
        && current.request().at(2).asInt() == id) {
      export.proceed();
    }
  }

  /** Runs and answers an export or import. Gives the database that is live afterwards. */
  Promise<OpenDatabase> run(Call call, OpenDatabase db) {

    Copier copier = new Copier(platform.clock(), call.deadline());
    current = call;
    currentCopier = copier;
    return (call.request().at(0).asInt() == Op.EXPORT
            ? export(call, db, copier)
            : load(call, db, copier))
        .always(() -> current = null);
  }

  private Promise<OpenDatabase> export(Call call, OpenDatabase db, Copier copier) {
    Export started = new Export(call, db, owner, copier);
    export = started;
    return Promise.attempt(() -> started.send(live, this::openCopy))
        .always(() -> export = null)
        .map(
            sent -> {
              call.reply(values.nothing());
              return db;
            })
        .recover(error -> refuse(call, error, db));
  }

  private Promise<OpenDatabase> load(Call call, OpenDatabase db, Copier copier) {
    return stage(call, db, copier)
        .map(
            staged -> {
              copier.checkWanted();
              return true;
            })
        .recover(error -> refuse(call, error, false).always(() -> staging.truncate(0)))
        .then(staged -> staged ? replace(call, db) : Promise.resolved(db));
  }

  private <T> Promise<T> refuse(Call call, Throwable error, T result) {
    if (!owner.isSound() || BatonException.is(error, Code.STORAGE_CLEARED)) {
      return Promise.rejected(error); // The next owner gets the call, if there are still files.
    }
    RuntimeException typed =
        error instanceof PlatformException
            ? StorageErrors.of(error, "copy", owner.topic().name())
            : (RuntimeException) error;
    call.refuse(SqlErrors.of(typed));
    return Promise.resolved(result);
  }

  private Promise<Void> stage(Call call, OpenDatabase db, Copier copier) {
    List<String> logs = List.of(Layout.STAGING + Layout.WAL, Layout.STAGING + Layout.JOURNAL);
    return FileSet.open(owner.system(), platform.clock(), owner.folder(), logs)
        .then(
            files -> {
              Store store = new Store(staging, files.get(logs.get(0)), files.get(logs.get(1)));
              return Promise.attempt(() -> fill(store, call, copier))
                  .then(
                      filled ->
                          Imports.prepare(platform, store, call, db, owner, copier, this::open))
                  .recover(error -> dropLogs(store, files).then(none -> Promise.rejected(error)))
                  .then(size -> dropLogs(store, files).map(none -> size));
            })
        .then(size -> reserve(size, db));
  }

  /** Throws once site data is cleared, so it belongs in the chain and not in a clean-up. */
  private static Promise<Void> dropLogs(Store store, FileSet files) {
    store.wal().truncate(0);
    store.journal().truncate(0);
    files.close();
    return Promise.done();
  }

  private Promise<Void> fill(Store store, Call call, Copier copier) {
    store.dropLogs();
    Value request = call.request();
    return request.at(0).asInt() == Op.IMPORT
        ? copier
            .copy(request.at(2).asBlob(), staging, done -> tellCopied(call, done))
            .recover(Backups::blameSource)
        : new SahPool(platform, request.at(2).asString(), call.deadline())
            .copy(request.at(3).asString(), store, copier);
  }

  private void tellCopied(Call call, double done) {
    Value request = call.request();
    double size = (double) request.at(2).asBlob().size();
    call.session().emit(values.list().add(Op.COPIED).add(request.at(3)).add(done).add(size));
    owner.flush();
  }

  /** The file that is missing is the user's, so it must not pass for cleared site data. */
  private static Promise<Void> blameSource(Throwable error) {
    // Firefox says the second.
    boolean gone =
        PlatformException.is(error, PlatformException.NOT_FOUND)
            || PlatformException.is(error, "AbortError");
    return Promise.rejected(
        gone
            ? new BatonException(
                Code.STORAGE_UNAVAILABLE, "Nothing was imported: the file was moved or deleted.")
            : error);
  }

  /** Takes all the room that the import will need, while it can still be refused. */
  private Promise<Void> reserve(long size, OpenDatabase db) {
    db.sqlite.backfill();
    staging.truncate(size + SEAL.length());
    staging.flush();
    if (live.main().size() < size) {
      live.main().truncate(size); // SQLite goes by the page count in its header.
    }
    return Promise.done();
  }

  private Promise<OpenDatabase> replace(Call call, OpenDatabase db) {
    replacing = true;
    db.close();
    return durability
        .change(() -> List.of(call), this::sealAndRecover)
        .then(fresh -> durability.settle().map(settled -> fresh))
        .then(
            fresh -> {
              call.reply(values.nothing());
              // Each client says hello again, and so migrates the new data and renews its watches.
              return owner
                  .dismissAll()
                  .map(
                      dismissed -> {
                        replacing = false;
                        return fresh;
                      });
            });
  }

  private Promise<OpenDatabase> sealAndRecover() {
    staging.write(values.encode(SEAL), 0, SEAL.length(), staging.size() - SEAL.length());
    staging.flush();
    return recover();
  }

  private Promise<Void> installStaged() {
    long size = staging.size() - SEAL.length();
    if (size == -SEAL.length()) {
      return Promise.done();
    }
    byte[] end = new byte[SEAL.length()];
    Promise<Void> installed = Promise.done();
    if (size > 0
        && size % 512 == 0
        && staging.read(end, 0, end.length, size) == end.length
        && Arrays.equals(end, values.encode(SEAL))) {
      live.dropLogs();
      installed =
          new Copier(platform.clock(), Double.POSITIVE_INFINITY)
              .copy(staging, 0, size, live.main());
    }
    return installed.then(
        copied -> {
          live.main().flush();
          staging.truncate(0);
          staging.flush();
          return Promise.done();
        });
  }

  private Sqlite openCopy(Store store) {
    return open(store, values.list());
  }

  private Sqlite open(Store store, @Nullable Value settings) {
    return Sqlite.open(context, store, settings);
  }
}
