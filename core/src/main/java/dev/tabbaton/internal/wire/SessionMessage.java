package dev.tabbaton.internal.wire;

import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.ArrayList;
import java.util.List;

/** What a client and the owner say on their {@link Link}. Those of one task travel together. */
public sealed interface SessionMessage {
  /** Adds its type and its fields to {@code list}. */
  void write(ListValue list, Values values);

  // From the client.

  /**
   * A call. It has {@code left} milliseconds, and was unanswered when {@code crashes} workers went
   * down. Its {@code stamp} is 0 unless it was sent in an earlier session.
   */
  record Request(double sequence, double left, double stamp, int crashes, Value request)
      implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(0).add(sequence).add(left).add(stamp).add(crashes).add(request);
    }
  }

  /** The caller has stopped waiting. */
  record Cancel(double sequence) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(1).add(sequence);
    }
  }

  /** No call up to this one will be sent again. */
  record Confirm(double sequence) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(2).add(sequence);
    }
  }

  // From the owner.

  /** The session has begun, on the files of this epoch. */
  record Welcome(String epoch, Value information) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(3).add(epoch).add(information);
    }
  }

  /** A call has succeeded. */
  record Result(double sequence, Value value) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(4).add(sequence).add(value);
    }
  }

  /** A call has failed. */
  record Failure(double sequence, Throwable error) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(5).add(sequence).add(Errors.encode(values, error));
    }
  }

  /** What the call that is answered next has cost, and how many rows it gives. */
  record Effort(double sequence, double ran, int rows) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(9).add(sequence).add(ran).add(rows);
    }
  }

  /** The owner is waiting for a {@link Confirm}. */
  record Remind() implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(6);
    }
  }

  /** What follows a {@link Farewell}. */
  enum Next {
    /** The same owner takes new sessions. */
    AGAIN,
    /** Another owner is wanted. */
    MOVING,
    /** No owner is wanted until there is a call. */
    RESTING
  }

  /**
   * The session is over, and every call that the owner ran has had its answer. The client says it
   * back.
   */
  record Farewell(Next next) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(7).add(Fields.numberOf(next));
    }
  }

  // From either.

  /** For the handler, or for the client's protocol. */
  record Event(Value value) implements SessionMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(8).add(value);
    }
  }

  /** Reads the messages from {@code start} on. */
  static List<SessionMessage> readAll(Value list, int start) {
    List<SessionMessage> messages = new ArrayList<>();
    for (Fields fields = new Fields(list, start); fields.hasMore(); ) {
      messages.add(read(fields));
    }
    return messages;
  }

  private static SessionMessage read(Fields fields) {
    return switch (fields.integer()) {
      case 0 ->
          new Request(
              fields.number(), fields.number(), fields.number(), fields.integer(), fields.value());
      case 1 -> new Cancel(fields.number());
      case 2 -> new Confirm(fields.number());
      case 3 -> new Welcome(fields.text(), fields.value());
      case 4 -> new Result(fields.number(), fields.value());
      case 5 -> new Failure(fields.number(), fields.error());
      case 6 -> new Remind();
      case 7 -> new Farewell(fields.oneOf(Next.values()));
      case 8 -> new Event(fields.value());
      case 9 -> new Effort(fields.number(), fields.number(), fields.integer());
      default -> throw new IllegalArgumentException("There is no such session message.");
    };
  }
}
