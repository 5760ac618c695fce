package dev.tabbaton.graal;

import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** One script's request to open or delete a database, and then its connection. */
final class IdbConnection {
  final IdbDatabase database;
  final Realm realm;

  /** It takes no new transaction, and is gone once its last one has finished. */
  boolean closing;

  private final Value listener;

  IdbConnection(IdbDatabase database, Realm realm, Value listener) {
    this.database = database;
    this.realm = realm;
    this.listener = listener;
  }

  /** Calls one of the listener's methods, in a task of its own. */
  void tell(String method, @Nullable Object... args) {
    realm.post(() -> realm.enter(() -> listener.invokeMember(method, args)));
  }
}
