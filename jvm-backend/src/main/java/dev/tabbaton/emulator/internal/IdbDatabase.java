package dev.tabbaton.emulator.internal;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One IndexedDB database: whose turn it is among its transactions, opens and deletes. */
public final class IdbDatabase {
  /** An operating system writes out what nobody has flushed within about this many milliseconds. */
  private static final double WRITE_BACK = 30_000;

  public final String name;
  public final List<IdbTable> stores = new ArrayList<>();
  final World world;
  final List<IdbConnection> connections = new ArrayList<>();

  /** Unfinished ones, oldest first. */
  final List<IdbTransaction> transactions = new ArrayList<>();

  /** Zero while it does not exist. */
  public long version;

  /** In WebKit, a Java worker has died in a transaction, and its connection will never close. */
  public boolean leaksConnection;

  /** A deletion waits for that connection, and every later request waits for the deletion. */
  public boolean isBeingDeleted;

  private final ArrayDeque<IdbOpening> openings = new ArrayDeque<>();

  /** The commits that a power loss could still take, oldest first. */
  private final ArrayDeque<IdbTransaction> unflushed = new ArrayDeque<>();

  IdbDatabase(World world, String name) {
    this.world = world;
    this.name = name;
  }

  public void request(IdbOpening opening) {
    openings.add(opening);
    advance();
  }

  public IdbTransaction begin(IdbTransaction transaction) {
    transactions.add(transaction);
    advance();
    return transaction;
  }

  public void finish(IdbTransaction transaction) {
    transactions.remove(transaction);
    advance();
  }

  public void close(IdbConnection connection) {
    connection.closing = true;
    advance();
  }

  /** A context has died. */
  void drop(Context context) {
    end(connection -> connection.context == context);
    advance();
  }

  /** The site's data is cleared, and the quota already knows. */
  void clear() {
    connections.forEach(connection -> connection.tell("closedByForce"));
    end(connection -> true);
    erase();
    advance();
  }

  /** Deletes it at once, and gives the version that it had. */
  public long delete(Context context) {
    long was = version;
    world.disk().refund(stores.stream().mapToLong(IdbTable::size).sum());
    world.trace().add(context, Trace.Kind.STORAGE, "deletes IndexedDB \"" + name + "\"");
    erase();
    return was;
  }

  private void erase() {
    stores.clear();
    unflushed.clear();
    version = 0;
    leaksConnection = false;
    isBeingDeleted = false;
  }

  /** A strict commit is flushed, and with it all that came before. */
  void committed(IdbTransaction transaction, boolean isStrict) {
    unflushed.add(transaction);
    writeBack(isStrict ? 0 : WRITE_BACK);
  }

  /** Commits reach the disk in order, so only the latest can be lost, and each of them whole. */
  void losePower() {
    writeBack(WRITE_BACK);
    int lost = unflushed.isEmpty() ? 0 : world.random().nextInt(unflushed.size() + 1);
    for (int i = 0; i < lost; i++) {
      unflushed.removeLast().lose();
    }
    unflushed.clear();
    if (lost > 0) {
      String commits =
          lost == 1 ? "its last commit, which was" : "its last " + lost + " commits, which were";
      world
          .trace()
          .add(
              null,
              Trace.Kind.STORAGE,
              "IndexedDB \"" + name + "\" loses " + commits + " not strict");
    }
  }

  private void writeBack(double age) {
    while (!unflushed.isEmpty()
        && world.scheduler().now() - unflushed.element().committedAt >= age) {
      unflushed.remove();
    }
  }

  /** Starts whatever no longer has to wait. */
  void advance() {
    for (int i = 0; i < transactions.size(); i++) {
      if (transactions.subList(0, i).stream().noneMatch(transactions.get(i)::excludes)) {
        transactions.get(i).startOnce();
      }
    }
    connections.removeIf(
        each ->
            each.closing
                && transactions.stream().noneMatch(transaction -> transaction.connection == each));
    while (!openings.isEmpty() && openings.element().advance()) {
      openings.remove();
    }
  }

  private void end(Predicate<IdbConnection> which) {
    transactions.stream()
        .filter(each -> which.test(each.connection))
        .forEach(IdbTransaction::abort);
    transactions.removeIf(each -> which.test(each.connection));
    connections.stream().filter(which).forEach(each -> each.closing = true);
  }
}
