package dev.tabbaton.locks;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One lock as it is stored: its holders, then its waiters in order. A free lock has no record. */
final class LeaseRecord {
  static final String PREFIX = "lease:";

  /** The last token given out. It is one for all locks, so that it outlives their records. */
  static final String TOKEN_KEY = "lease-token";

  private static final int FORMAT = 1;

  /** One holder or waiter. */
  static final class Entry {
    final String id;
    final String client;
    final Mode mode;
    final @Nullable String label;

    /** The wall time of its last sign of life. */
    double seen;

    /** Zero while it waits. */
    double token;

    Entry(String id, String client, Mode mode, @Nullable String label) {
      this.id = id;
      this.client = client;
      this.mode = mode;
      this.label = label;
    }
  }

  private LeaseRecord() {}

  static String key(String name) {
    return PREFIX + name;
  }

  static boolean holds(Records.Transaction transaction, String name, long token) {
    for (Entry entry : read(transaction.get(key(name)))) {
      if (entry.token == (double) token) {
        return true;
      }
    }
    return false;
  }

  static String name(Value stored) {
    return stored.get("name").asString();
  }

  static List<Entry> read(Value stored) {
    List<Entry> entries = new ArrayList<>();
    if (stored.isNull()) {
      return entries;
    }
    if (stored.get("format").asInt() != FORMAT) {
      throw new BatonException(
          BatonException.Code.OUTDATED,
          "A newer release of Tab Baton is using this lock. Reload this tab.");
    }
    Value list = stored.get("entries");
    for (int i = 0; i < list.size(); i++) {
      Value item = list.at(i);
      Value label = item.get("label");
      Entry entry =
          new Entry(
              item.get("id").asString(),
              item.get("client").asString(),
              item.get("shared").asBoolean() ? Mode.SHARED : Mode.EXCLUSIVE,
              label.isNull() ? null : label.asString());
      entry.seen = item.get("seen").asNumber();
      entry.token = item.get("token").asNumber();
      entries.add(entry);
    }
    return entries;
  }

  static void write(
      Records.Transaction transaction, Values values, String name, List<Entry> entries) {
    if (entries.isEmpty()) {
      transaction.delete(key(name));
      return;
    }
    Values.ListValue list = values.list();
    for (Entry entry : entries) {
      list.add(
          values
              .object()
              .put("id", entry.id)
              .put("client", entry.client)
              .put("shared", values.bool(entry.mode == Mode.SHARED))
              .put("label", entry.label)
              .put("seen", entry.seen)
              .put("token", entry.token));
    }
    transaction.put(
        key(name), values.object().put("format", FORMAT).put("name", name).put("entries", list));
  }
}
