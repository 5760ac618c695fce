package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.sqlite.JdbcSqlEngine;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.outbox.Outbox;
import dev.tabbaton.outbox.OutboxOptions;
import dev.tabbaton.outbox.QueuedEdit;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Worker;
import dev.tabbaton.simulation.OutboxServer.Change;
import dev.tabbaton.simulation.OutboxServer.Edit;
import dev.tabbaton.sql.Database;
import dev.tabbaton.sql.DatabaseOptions;
import dev.tabbaton.sql.DatabaseWorker;
import dev.tabbaton.sql.Migration;
import dev.tabbaton.sql.Queries;
import dev.tabbaton.sync.Sync;
import dev.tabbaton.upload.Transport.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Edits, syncs, retries, discards and restored backups. The app edits rows 0 to 3, and another
 * device rows 10 to 13. An edit that the server will refuse has a row of its own.
 */
final class OutboxWorkload extends Workload<OutboxWorkload.Tab> {
  private static final double DEADLINE = 4_000;
  private static final String SCHEMA =
      "CREATE TABLE log(place INTEGER PRIMARY KEY, call); CREATE TABLE doc(row INTEGER PRIMARY KEY, value);"
          + " CREATE TABLE pulled(version); INSERT INTO pulled VALUES (0)";

  private final OutboxServer server;
  private final boolean restores;
  private final Set<Integer> everRefused = new HashSet<>();
  private final Set<Integer> acknowledged = new HashSet<>();
  private final Map<Signal, Platform> requests = new HashMap<>();
  private Blob backup;
  private int pulledUpTo;

  /** What the server has asked for, once a tab has seen that stored. */
  private double leftAloneUntil;

  /** A tab may have read before then, if the failure was stored by one that had lost its lock. */
  private double seenAt;

  private String lastBusy;

  OutboxWorkload(Referee referee) {
    super(referee);
    server = new OutboxServer(referee);
    restores = random.nextInt(6) == 0;
    referee.mayLoseOwner |= restores;
  }

  @Override
  Tab actorFor(Platform page) {
    return new Tab(page);
  }

  /** Whether the database may have lost commits, as it was told to. */
  private boolean forgets() {
    return restores || referee.struck(Fault.CLEARED_STORAGE);
  }

  /** Whether a tab may have had its lock taken, for want of progress. */
  private boolean mayStall() {
    return referee.anyTabSlept()
        || forgets()
        || referee.ranOutOfRoom()
        || referee.struck(
            Fault.WORKER_HANG,
            Fault.WORKER_DEATH,
            Fault.IO_ERROR,
            Fault.SHORT_WRITES,
            Fault.GHOST_HANDLES,
            Fault.SILENT_PORTS);
  }

  @Override
  void check() {
    // The last of the delayed requests arrives.
    referee.origin.runFor(9_000);
    Tab first = live().get(0);
    referee.origin.await(first.outbox.sync(Wait.upTo(Simulation.QUIET)));
    List<Integer> log = column(first.db, "SELECT call FROM log ORDER BY place");
    if (!forgets()) {
      List<Integer> sent = server.applied.stream().map(Edit::call).toList();
      require(log.containsAll(sent), "An edit was sent that never committed.", log, sent);
      require(log.containsAll(acknowledged), "An acknowledged write is lost.", log);
      List<Integer> expected = log.stream().filter(call -> !everRefused.contains(call)).toList();
      require(sent.containsAll(expected), "An edit never reached the server.", log, sent);
      require(
          sent.stream().filter(expected::contains).toList().equals(expected),
          "Edits reached the server out of order.",
          log,
          sent);
      Map<Integer, Integer> local = new TreeMap<>();
      referee
          .origin
          .await(first.db.run("SELECT * FROM doc"))
          .rows()
          .forEach(
              row -> local.put(((Long) row.get(0)).intValue(), ((Long) row.get(1)).intValue()));
      Map<Integer, Integer> remote = server.values();
      for (QueuedEdit entry : first.outbox.state().failed()) {
        Edit edit = Edit.parse(entry.mutation());
        require(local.remove(edit.row()) != null, "A refused edit is gone.", entry);
        if (!server.refusing.contains(edit.call())) {
          // The server has relented, and a delayed request may have arrived though the retry died.
          remote.remove(edit.row());
        }
      }
      require(local.equals(remote), "The database differs from the server.", local, remote);
    }
    List<String> failed = keysOf(first.outbox.state());
    for (Tab tab : live()) {
      referee.eventually(
          () ->
              tab.outbox.state().pending() == 0
                  && tab.outbox.state().syncing() == Sync.Where.NOWHERE
                  && tab.outbox.state().error() == null
                  && keysOf(tab.outbox.state()).equals(failed),
          "A tab's state never caught up.",
          tab.outbox::state);
    }
    // With nobody calling sync.
    int[] last = {0};
    referee.origin.await(first.edit(0, call -> last[0] = call));
    referee.eventually(
        () -> server.hasApplied(last[0]), "An edit was not pushed by itself.", first.outbox::state);
  }

  private static List<String> keysOf(Outbox.State state) {
    return state.failed().stream().map(QueuedEdit::key).toList();
  }

  private List<Integer> column(Database db, String sql) {
    return referee.origin.await(db.run(sql)).map(row -> row.getInt("call"));
  }

  final class Tab implements Actor {
    private final Platform page;
    private final Locks locks;
    private Database db;
    private Outbox outbox;

    Tab(Platform page) {
      this.page = page;
      locks = new Locks(page);
      connect();
    }

    private void connect() {
      Worker.Factory workers =
          Origin.worker(page, worker -> DatabaseWorker.run(worker, new JdbcSqlEngine(worker)));
      db =
          Database.open(
              page,
              "db",
              DatabaseOptions.of(workers).withMigrations(List.of(Migration.script(SCHEMA))));
      openOutbox();
    }

    private void openOutbox() {
      Outbox opened =
          new Outbox(
              locks,
              db,
              "edits",
              OutboxOptions.pushing(this::push).pulling(this::fetch).withTimeout(DEADLINE));
      outbox = opened;
      opened.subscribe(
          () -> {
            if (opened.state().error() instanceof Refusal busy
                && busy.status() == 503
                && !busy.getMessage().equals(lastBusy)) {
              lastBusy = busy.getMessage();
              seenAt = referee.origin.now();
              leftAloneUntil =
                  Math.max(
                      leftAloneUntil,
                      Double.parseDouble(busy.getMessage().substring("busy until ".length())));
            }
          });
    }

    private void reconnectIfEnded() {
      if (db.status() == Status.FAILED || db.status() == Status.CLOSED) {
        db.close();
        outbox.close();
        connect();
      }
    }

    private <T> Promise<T> request(Signal signal, Supplier<Promise<T>> send) {
      requests
          .entrySet()
          .removeIf(
              each -> each.getKey().isAborted() || !Origin.contextOf(each.getValue()).isAlive());
      require(requests.isEmpty() || mayStall(), "Two requests were under way at once.");
      require(
          referee.origin.now() >= leftAloneUntil - 2
              || referee.origin.now() < seenAt + 200
              || mayStall()
              || referee.struck(Fault.CLOCK_JUMP, Fault.BACK_FORWARD_CACHE),
          "A request came before its Retry-After.",
          leftAloneUntil);
      requests.put(signal, page);
      Promise<T> answer = send.get().always(() -> requests.remove(signal));
      referee.origin.after(
          DEADLINE + 100,
          () ->
              require(
                  answer.isSettled()
                      || signal.isAborted()
                      || referee.anyTabSlept()
                      || !Origin.contextOf(page).isAlive(),
                  "A request outlived its deadline."));
      return answer;
    }

    private Promise<?> push(QueuedEdit entry, Signal signal) {
      return request(signal, () -> server.push(page, entry.key(), Edit.parse(entry.mutation())));
    }

    private Promise<OutboxOptions.Page> fetch(String cursor, Signal signal) {
      int since = cursor == null ? 0 : Integer.parseInt(cursor);
      return request(signal, () -> server.changes(page, since))
          .map(
              changes -> {
                int until = changes.isEmpty() ? since : changes.get(changes.size() - 1).version();
                return new OutboxOptions.Page(
                    "" + until, changes.size() == 3, tx -> apply(tx, since, until, changes));
              });
    }

    private Promise<?> apply(Queries tx, int since, int until, List<Change> changes) {
      Promise<?> steps =
          tx.run("SELECT version FROM pulled")
              .then(
                  stored -> {
                    require(
                        stored.row(0).getInt("version") == since,
                        "A page and its cursor came apart.",
                        stored,
                        since);
                    return tx.run("UPDATE pulled SET version = ?", until);
                  });
      for (Change change : changes) {
        steps =
            steps
                .then(
                    done ->
                        tx.run(
                            "SELECT coalesce(max(value), 0) FROM doc WHERE row = ?", change.row()))
                .then(
                    local -> {
                      require(
                          change.value() >= (Long) local.scalar() || forgets(),
                          "A pull undid an edit.",
                          change,
                          local);
                      return tx.run("REPLACE INTO doc VALUES (?, ?)", change.row(), change.value());
                    });
      }
      return steps.then(
          done -> {
            if (server.networkFails && random.nextInt(30) == 0) {
              return Promise.rejected(new Referee.OwnError());
            }
            pulledUpTo = Math.max(pulledUpTo, until);
            return Promise.done();
          });
    }

    @Override
    public void act() {
      reconnectIfEnded();
      switch (random.nextInt(16)) {
        case 0, 1, 2 -> sync(referee.pickWait(page));
        case 3, 4 -> server.set(10 + random.nextInt(4), server.version);
        case 5, 6 -> settleRefused();
        case 7 -> backUp();
        case 8 -> {
          outbox.close();
          openOutbox();
        }
        default -> edit(random.nextInt(12), call -> {});
      }
    }

    /** With {@code fate} 1 it is rolled back, and with 2 the server refuses it. */
    private Promise<?> edit(int fate, IntConsumer named) {
      Call call = referee.begin(page, "edit", Referee.USUAL);
      named.accept(call.number);
      int row = fate == 2 ? 100 + call.number : random.nextInt(4);
      if (fate == 2) {
        everRefused.add(call.number);
        server.refusing.add(call.number);
      }
      Promise<?> committed =
          db.transaction(
                  tx ->
                      tx.run("INSERT INTO log (call) VALUES (?)", call.number)
                          .map(logged -> new Edit(call.number, row, (int) logged.lastInsertRowid()))
                          .then(
                              edit ->
                                  tx.run("REPLACE INTO doc VALUES (?, ?)", row, edit.place())
                                      .then(set -> outbox.add(tx, edit.text())))
                          .then(
                              key ->
                                  fate == 1
                                      ? Promise.rejected(new Referee.OwnError())
                                      : Promise.done()))
              .map(done -> acknowledged.add(call.number));
      return referee.follow(call, committed, this::excused);
    }

    private Promise<?> sync(Wait wait) {
      Call call = referee.begin(page, "sync", wait.timeout());
      Set<Integer> earlier = new HashSet<>(acknowledged);
      earlier.removeAll(everRefused);
      int version = server.version;
      Promise<?> synced =
          outbox
              .sync(wait)
              .map(
                  done -> {
                    require(
                        forgets()
                            || (pulledUpTo >= version
                                && earlier.stream().allMatch(server::hasApplied)),
                        "A sync resolved too early.",
                        call);
                    return true;
                  });
      // It gives the error of whichever try failed, and waits out a Retry-After.
      return referee.follow(
          call,
          synced,
          failed ->
              failed.code() == null
                  || failed.code() == Code.TIMEOUT
                  || failed.code() == Code.CLOSED
                  || excused(failed));
    }

    private void settleRefused() {
      List<QueuedEdit> failed = outbox.state().failed();
      if (failed.isEmpty()) {
        return;
      }
      QueuedEdit entry = failed.get(random.nextInt(failed.size()));
      Edit edit = Edit.parse(entry.mutation());
      boolean retries = edit.call() % 2 == 0;
      referee.count(retries ? "a refused edit is retried" : "a refused edit is discarded");
      if (retries) {
        server.refusing.remove(edit.call());
      }
      referee.follow(
          referee.begin(page, retries ? "retry" : "discard", Referee.USUAL),
          retries
              ? outbox.retry(entry.key())
              : outbox.discard(
                  entry.key(),
                  (tx, mutation) -> tx.run("DELETE FROM doc WHERE row = ?", edit.row())),
          // An import may have made the entry pending again, and then it cannot be discarded.
          call ->
              excused(call)
                  || (restores && !retries && call.error.getMessage().contains("is pending")));
    }

    private void backUp() {
      if (restores && backup == null) {
        db.exportFile(Wait.DEFAULT).listen(file -> backup = file, error -> {});
      } else if (restores) {
        referee.count("a backup of an outbox is restored");
        referee.follow(
            referee.begin(page, "import", Referee.USUAL),
            db.importFile(backup, Wait.DEFAULT),
            call -> true);
      }
    }

    private boolean excused(Call call) {
      return referee.excusesRemote(call)
          || referee.excusesLostOwner(call)
          || (call.code() == Code.TIMEOUT && referee.anyTabSlept());
    }

    @Override
    public Promise<?> probe() {
      server.networkFails = false;
      reconnectIfEnded();
      return sync(Wait.upTo(Simulation.QUIET / 4));
    }

    @Override
    public Promise<Void> close() {
      return outbox.close().then(closed -> db.close());
    }
  }
}
