package dev.tabbaton.graal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One IndexedDB database: whose turn it is among its transactions, opens and deletes. */
final class IdbDatabase {
  final String name;
  final List<IdbTable> stores = new ArrayList<>();
  final List<IdbConnection> connections = new ArrayList<>();

  /** Unfinished ones, oldest first. */
  final List<IdbTransaction> transactions = new ArrayList<>();

  /** Zero while it does not exist. */
  long version;

  private final ArrayDeque<IdbOpening> openings = new ArrayDeque<>();

  IdbDatabase(String name) {
    this.name = name;
  }

  void request(IdbOpening opening) {
    openings.add(opening);
    advance();
  }

  IdbTransaction begin(IdbTransaction transaction) {
    transactions.add(transaction);
    advance();
    return transaction;
  }

  void finish(IdbTransaction transaction) {
    transactions.remove(transaction);
    advance();
  }

  void close(IdbConnection connection) {
    connection.closing = true;
    advance();
  }

  /** A context has died. */
  void drop(Realm realm) {
    end(connection -> connection.realm == realm);
    advance();
  }

  /** The site's data is cleared, and the quota already knows. */
  void clear() {
    connections.forEach(connection -> connection.tell("closedByForce"));
    end(connection -> true);
    erase();
    advance();
  }

  void erase() {
    stores.clear();
    version = 0;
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
