package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes and reads of one append-only log, whose entries are the numbers of the calls that wrote
 * them. The log at the end shows what each call did, and what each read should have seen.
 */
final class History {
  /** A call on the log. */
  static final class Operation {
    final Call call;
    final Object connection;

    /** How many entries it appends: none if it reads. */
    final int entries;

    /** Set while nothing has allowed it to take effect, as in a transaction before its commit. */
    boolean forbidden;

    /** An import: its entry takes the place of the whole log. */
    boolean replaces;

    /** As its result says: the log's length just after it, and for a read the log's digest. */
    long length;

    long digest;

    private int first = -1;
    private int found;

    Operation(Call call, Object connection, int entries) {
      this.call = call;
      this.connection = connection;
      this.entries = entries;
    }
  }

  /** Calls may still be answered from cleared files for this long. */
  private static final double CLEARING = 1_000;

  private final Map<Integer, Operation> operations = new LinkedHashMap<>();
  private final List<Call> deletions = new ArrayList<>();
  private final Referee referee;

  /** A service's idempotent calls run again, so a read that is resent may see later ones. */
  private final boolean repeats;

  private double replacedAt;

  History(Referee referee, boolean repeats) {
    this.referee = referee;
    this.repeats = repeats;
  }

  static long digest(List<Integer> log, long length) {
    long digest = 0;
    for (int i = 0; i < length; i++) {
      digest += (i + 1L) * log.get(i);
    }
    return digest;
  }

  Operation add(Call call, Object connection, int entries) {
    call.needsOwner = true;
    Operation operation = new Operation(call, connection, entries);
    operations.put(call.number, operation);
    return operation;
  }

  void addDeletion(Call call) {
    deletions.add(call);
  }

  boolean hasDeletions() {
    return !deletions.isEmpty();
  }

  void check(List<Integer> log) {
    operations.values().forEach(operation -> operation.found = 0);
    for (int at = 0; at < log.size(); at++) {
      Operation writer = operations.get(log.get(at));
      require(writer != null, "The log has an entry that no call wrote.", log.get(at));
      writer.first = writer.found == 0 ? at : writer.first;
      require(writer.found < writer.entries, "A write was applied twice.", writer.call, log);
      require(at == writer.first + writer.found++, "A write was interleaved.", writer.call, log);
    }
    replacedAt = -1;
    if (!log.isEmpty() && operations.get(log.get(0)).replaces) {
      referee.count("an import replaces the database");
      replacedBy(operations.get(log.get(0)).call);
    }
    deletions.forEach(this::checkDeletion);
    // How far each connection's writes have got, and its reads, which may pass each other.
    Map<Object, Long> written = new HashMap<>();
    Map<Object, Long> read = new HashMap<>();
    for (Operation operation : operations.values()) {
      if (operation.entries > 0) {
        checkWrite(operation, log);
      }
      boolean seen = operation.entries == 0 && counts(operation);
      if (seen) {
        checkRead(operation, log);
      }
      if (seen || operation.found > 0) {
        long before = seen ? operation.length : operation.first;
        require(
            before >= written.getOrDefault(operation.connection, 0L)
                && (seen || before >= read.getOrDefault(operation.connection, 0L)),
            "A connection's calls took effect out of order.",
            operation.call,
            log);
        if (!seen || !repeats) {
          (seen ? read : written).merge(operation.connection, before + operation.found, Math::max);
        }
      }
    }
  }

  /** One that nobody saw succeed may have taken effect at any time up to the quiet phase. */
  private void replacedBy(Call call) {
    replacedAt = Math.max(replacedAt, call.resolved() ? call.settledAt : referee.quietSince);
  }

  private void checkDeletion(Call deletion) {
    if (!(deletion.error instanceof BatonException error && error.applied() == Applied.NO)) {
      replacedBy(deletion);
    }
    if (deletion.resolved()) {
      referee.count("a database is deleted");
      for (Operation write : operations.values()) {
        require(
            write.found == 0 || !write.call.resolved() || write.call.settledAt >= deletion.madeAt,
            "A write outlived the deletion of its database.",
            write.call,
            deletion);
      }
    }
  }

  private void checkWrite(Operation write, List<Integer> log) {
    Call call = write.call;
    require(write.found == 0 || write.found == write.entries, "Half a write is stored.", call, log);
    if (write.forbidden) {
      require(write.found == 0, "A write that never committed is stored.", call, log);
    } else if (counts(write)) {
      require(write.found > 0, "An acknowledged write is lost.", call, log);
      require(
          write.length == 0 || write.length == write.first + write.found,
          "A write resolved with a result that is not its own.",
          call + " gave " + write.length,
          log);
    } else if (call.error instanceof BatonException error) {
      require(error.applied() != null, "A rejected write does not say its outcome.", call, error);
      boolean denied = error.applied() == Applied.NO;
      require(!denied || write.found == 0, "A write said 'no' and is stored.", call, error, log);
      if (!denied) {
        referee.count("an unknown write was " + (write.found > 0 ? "applied" : "not applied"));
      }
    }
  }

  private void checkRead(Operation read, List<Integer> log) {
    require(
        read.length <= log.size() && read.digest == digest(log, read.length),
        "A read saw data that is not stored.",
        read.call + " saw " + read.length + " entries",
        log);
    for (Operation write : operations.values()) {
      if (write.found > 0 && read.length < write.first + write.found) {
        require(read.length <= write.first, "A read saw half a write.", read.call, write.call);
        require(
            !write.call.resolved() || write.call.settledAt >= read.call.madeAt,
            "A read missed a write that was acknowledged before it.",
            read.call,
            write.call);
      }
    }
  }

  /** Whether it resolved, against the contents that are there at the end. */
  private boolean counts(Operation operation) {
    return operation.call.resolved()
        && operation.call.madeAt > replacedAt
        && operation.call.madeAt > referee.origin.world().clearedAt() + CLEARING;
  }
}
