package dev.tabbaton.internal.wire;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import org.jspecify.annotations.Nullable;

/**
 * What a page and its worker say to each other. An app that wrote the worker may use the same port,
 * so each of ours starts with {@link #MARK} and the wire's version.
 */
public sealed interface WorkerMessage {
  /** Adds its type and its fields to {@code list}. */
  void write(ListValue list, Values values);

  String MARK = "tab-baton";

  // From the page.

  /** Warm up, and answer with {@link Ready}. */
  record Prepare(Value configuration) implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(0).add(configuration);
    }
  }

  /** The page has the owner lock. If it knows the epoch, the worker need not look for it. */
  record Take(String name, String term, int version, @Nullable String epoch)
      implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(1).add(name).add(term).add(version).add(epoch);
    }
  }

  /**
   * It comes with the owner's end of a direct port for this session, or asks for a {@link Tunnel}.
   */
  record Direct(String session) implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(2).add(session);
    }
  }

  /** Answer with {@link Alive}. */
  record Ping() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(3);
    }
  }

  /** The page knows the {@link Suspect}, so it can run. */
  record Noted() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(4);
    }
  }

  /** When the owner should let go by itself. */
  enum Stance {
    KEEP,
    /** Once it has had no work for a while. */
    REST,
    /** As soon as that cuts nothing short. */
    YIELD
  }

  /** Hold this stance from now on. */
  record Adopt(Stance stance) implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(5).add(Fields.numberOf(stance));
    }
  }

  /** Let go now, and answer with {@link Stopped}. The page's client has left, if it is named. */
  record Stop(@Nullable String leaver) implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(6).add(leaver);
    }
  }

  /**
   * The page has heard {@link Stopped}, and no longer takes the end of the term lock for a crash.
   */
  record Release() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(7);
    }
  }

  // From the worker.

  /** It is warm, and can take over. */
  record Ready() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(8);
    }
  }

  /** It is serving. */
  record Opened() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(9);
    }
  }

  /** It has not hung. */
  record Alive() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(10);
    }
  }

  /** Its next call was unanswered when another worker went down. */
  record Suspect(String client, double sequence) implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(11).add(client).add(sequence);
    }
  }

  /** How a worker has stopped. */
  enum Ending {
    /** In good order, and it can take over again. */
    DONE,
    /** In good order, but only a new worker can take over. */
    SPENT,
    /** After an error. A new worker may do better. */
    BROKEN,
    /** After an error that a new worker would meet too. */
    REFUSED
  }

  /**
   * It has no files, or could not warm up. If the error is that the files have gone, {@code epoch}
   * is theirs.
   */
  record Stopped(Ending ending, @Nullable BatonException why, @Nullable String epoch)
      implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(12).add(Fields.numberOf(ending)).add(Errors.encode(values, why)).add(epoch);
    }
  }

  // From either.

  /** What was posted to a session's {@link Tunnel}. */
  record Relay(String session, Value message) implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(14).add(session).add(message);
    }
  }

  /** What any message of another wire version reads as, and the answer to one. */
  record OtherRelease() implements WorkerMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(13);
    }
  }

  default Value encode(Values values) {
    ListValue list = values.list().add(MARK).add(Wire.VERSION);
    write(list, values);
    return list;
  }

  /** Null for a message of the app's own. */
  static @Nullable WorkerMessage read(Value list) {
    if (list.kind() != Value.Kind.LIST
        || list.at(0).kind() != Value.Kind.STRING
        || !list.at(0).asString().equals(MARK)
        || list.at(1).kind() != Value.Kind.NUMBER) {
      return null;
    } else if (list.at(1).asInt() != Wire.VERSION) {
      return new OtherRelease();
    }
    Fields fields = new Fields(list, 2);
    return switch (fields.integer()) {
      case 0 -> new Prepare(fields.value());
      case 1 -> new Take(fields.text(), fields.text(), fields.integer(), fields.textOrNull());
      case 2 -> new Direct(fields.text());
      case 3 -> new Ping();
      case 4 -> new Noted();
      case 5 -> new Adopt(fields.oneOf(Stance.values()));
      case 6 -> new Stop(fields.textOrNull());
      case 7 -> new Release();
      case 8 -> new Ready();
      case 9 -> new Opened();
      case 10 -> new Alive();
      case 11 -> new Suspect(fields.text(), fields.number());
      case 12 ->
          new Stopped(fields.oneOf(Ending.values()), fields.ownErrorOrNull(), fields.textOrNull());
      case 13 -> new OtherRelease();
      case 14 -> new Relay(fields.text(), fields.value());
      default -> null;
    };
  }
}
