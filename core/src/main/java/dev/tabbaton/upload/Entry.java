package dev.tabbaton.upload;

import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An upload as it is stored. It never holds a header. */
final class Entry {
  /** Of records and of copies. */
  static final int FORMAT = 1;

  static final double UNKNOWN = -1;

  /** The names are part of the stored format. */
  enum Status {
    ACTIVE,
    PAUSED,
    NEEDS_FILE,
    FAILED,
    DONE,
    /** The server is yet to be told. */
    CANCELLED,
    /** Setting it deletes the record. It is stored only in what {@link #dismissal} gives. */
    REMOVED
  }

  String id = "";

  /** Its key while it is unfinished. Two tabs that add the same file meet there. */
  String slot = "";

  String name = "";
  String type = "";
  long size;
  long chunkSize;
  double lastModified;
  Map<String, String> metadata = Map.of();

  /** See {@link Checksums}. The whole one may be {@link #UNKNOWN}. */
  double sampleSum;

  double wholeSum = UNKNOWN;

  /** Orders the list. It is the wall time, unless that would put it before an earlier upload. */
  double addedAt;

  double changedAt;

  /** Grows with each write, so that a slow read cannot undo a newer one. */
  int revision;

  Status status = Status.ACTIVE;
  long sent;
  boolean copied;

  /** Whether it has been resumed after it failed. Records of release 0.1.0 lack it. */
  boolean retried;

  @Nullable String url;
  @Nullable String error;

  /** Whether a later release wrote this record or copy. This one leaves it alone. */
  static boolean isLater(Value stored) {
    return !stored.isNull() && stored.get("format").asInt() != FORMAT;
  }

  /** Null if there is no record, or if it is of a later format. */
  static @Nullable Entry read(Value stored) {
    if (stored.isNull() || isLater(stored)) {
      return null;
    }
    Entry entry = new Entry();
    entry.id = stored.get("id").asString();
    entry.slot = stored.get("slot").asString();
    entry.name = stored.get("name").asString();
    entry.type = stored.get("type").asString();
    entry.size = (long) stored.get("size").asNumber();
    entry.chunkSize = (long) stored.get("chunkSize").asNumber();
    entry.lastModified = stored.get("lastModified").asNumber();
    entry.metadata = new LinkedHashMap<>();
    for (String key : stored.get("metadata").keys()) {
      entry.metadata.put(key, stored.get("metadata").get(key).asString());
    }
    entry.sampleSum = stored.get("sampleSum").asNumber();
    entry.wholeSum = stored.get("wholeSum").asNumber();
    entry.addedAt = stored.get("addedAt").asNumber();
    entry.changedAt = stored.get("changedAt").asNumber();
    entry.revision = stored.get("revision").asInt();
    entry.status = Status.valueOf(stored.get("status").asString());
    entry.sent = (long) stored.get("sent").asNumber();
    entry.copied = stored.get("copied").asBoolean();
    entry.retried = !stored.get("retried").isNull() && stored.get("retried").asBoolean();
    entry.url = stored.get("url").isNull() ? null : stored.get("url").asString();
    entry.error = stored.get("error").isNull() ? null : stored.get("error").asString();
    return entry;
  }

  Value write(Values values) {
    Values.ObjectValue pairs = values.object();
    metadata.forEach(pairs::put);
    return values
        .object()
        .put("format", FORMAT)
        .put("id", id)
        .put("slot", slot)
        .put("name", name)
        .put("type", type)
        .put("size", (double) size)
        .put("chunkSize", (double) chunkSize)
        .put("lastModified", lastModified)
        .put("metadata", pairs)
        .put("sampleSum", sampleSum)
        .put("wholeSum", wholeSum)
        .put("addedAt", addedAt)
        .put("changedAt", changedAt)
        .put("revision", revision)
        .put("status", status.name())
        .put("sent", (double) sent)
        .put("copied", values.bool(copied))
        .put("retried", values.bool(retried))
        .put("url", url)
        .put("error", error);
  }

  /** What tells other tabs that a finished upload was taken off the list. It names no file. */
  Entry dismissal() {
    Entry dismissal = new Entry();
    dismissal.id = id;
    dismissal.revision = revision;
    dismissal.changedAt = changedAt;
    dismissal.status = Status.REMOVED;
    return dismissal;
  }

  boolean hasEnded() {
    return status == Status.DONE || status == Status.CANCELLED || status == Status.REMOVED;
  }

  /** Moves to {@code next}, unless it has ended. */
  void become(Status next) {
    if (!hasEnded()) {
      retried |= status == Status.FAILED;
      status = next;
      error = null;
    }
  }

  Transport.Target target(long chunkBytes, Signal signal) {
    return new Transport.Target(id, name, type, size, metadata, chunkBytes, signal);
  }
}
