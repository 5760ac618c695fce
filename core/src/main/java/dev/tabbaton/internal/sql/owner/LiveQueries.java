package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The owner's side of live queries: it tells each, once, that a commit may have changed it. */
final class LiveQueries {
  private final Values values;
  private final Dependencies dependencies;

  /** The watches whose clients believe that they are current. */
  private final Map<String, Watch> armed = new LinkedHashMap<>();

  private final List<Watch> due = new ArrayList<>();

  /** The write that the armed watches were last checked against, as bursts repeat one statement. */
  private @Nullable Prepared checked;

  private record Watch(Session session, int id, Set<String> tables) {}

  LiveQueries(Values values, Sqlite sqlite) {
    this.values = values;
    dependencies = new Dependencies(sqlite);
  }

  /** A watch's query has run, or failed to. */
  void arm(Call call, Prepared query) {
    Watch watch = new Watch(call.session(), call.request().at(4).asInt(), dependencies.of(query));
    armed.put(key(watch.session, watch.id), watch);
    checked = null;
  }

  void remove(Session session, int id) {
    armed.remove(key(session, id));
  }

  void removeAll(Session session) {
    armed.values().removeIf(watch -> watch.session == session);
  }

  /** A statement has changed rows in the open transaction. */
  void wrote(Prepared write) {
    if (armed.isEmpty() || write == checked) {
      return;
    }
    checked = write;
    wake(dependencies.of(write));
  }

  private void wake(Set<String> written) {
    for (Iterator<Watch> watches = armed.values().iterator(); watches.hasNext(); ) {
      Watch watch = watches.next();
      if (overlap(watch.tables, written)) {
        watches.remove();
        due.add(watch);
      }
    }
  }

  /** Any commit can change what a query of the file itself gives, even one that changes no row. */
  void committed() {
    if (!armed.isEmpty()) {
      wake(Set.of());
    }
  }

  void everythingChanged() {
    due.addAll(armed.values());
    armed.clear();
  }

  /** The transaction has ended. After a rollback, the watches merely find the same rows. */
  void publish() {
    for (int i = 0; i < due.size(); i++) {
      due.get(i).session.emit(values.list().add(Op.CHANGED).add(due.get(i).id));
    }
    due.clear();
  }

  private static boolean overlap(Set<String> read, Set<String> written) {
    if (read.contains(Dependencies.ANY) || written.contains(Dependencies.ANY)) {
      return true;
    }
    for (String table : written) {
      if (read.contains(table)) {
        return true;
      }
    }
    return false;
  }

  private static String key(Session session, int id) {
    return session.client() + " " + id;
  }
}
