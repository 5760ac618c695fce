package dev.tabbaton.internal.wire;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import org.jspecify.annotations.Nullable;

/**
 * What is said in a resource's {@link Lobby}, which every tab and the owner hear. The types of the
 * first two are the same in every version, so that the newer of two tabs can win.
 */
public sealed interface LobbyMessage {
  int PRESENT = 1;

  /** Adds its type and its fields to {@code list}. */
  void write(ListValue list, Values values);

  /**
   * A client asks for a session. It holds {@code lock} for as long as it can hear replies.
   *
   * @param timed whether it wants an {@code Effort} before each answer
   */
  record Hello(
      String client, int session, String lock, Value greeting, Source source, boolean timed)
      implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(0).add(client).add(session).add(lock).add(greeting);
      list.add(source.context()).add(source.path()).add(values.bool(timed));
    }
  }

  /** The answer to anything from an older tab. */
  record Present() implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(PRESENT);
    }
  }

  /** A new owner has the files lock. It answers hellos once its files are open. */
  record Announce(String term) implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(2).add(term);
    }
  }

  /**
   * No owner can open yet, and this is what a timeout should say. If it comes from an owner that
   * has not been announced, {@code term} is that owner's.
   */
  record Obstacle(@Nullable String term, BatonException why) implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(3).add(term).add(Errors.encode(values, why));
    }
  }

  /**
   * Trying again will not help. It is for the clients of this epoch, or for this one client, or
   * with neither for all.
   */
  record Failed(Throwable why, @Nullable String epoch, @Nullable String client)
      implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(4).add(Errors.encode(values, why)).add(epoch).add(client);
    }
  }

  /**
   * The owner's worker went down: in this client's call and with this error, where those are known.
   */
  record Crashed(@Nullable String client, double sequence, @Nullable BatonException why)
      implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(5).add(client).add(sequence).add(Errors.encode(values, why));
    }
  }

  /** A client asks the owner's page to fetch a direct port for its session. */
  record Meet(String term, String session) implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(6).add(term).add(session);
    }
  }

  /** The resource is about to be deleted. */
  record Delete() implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(7);
    }
  }

  /** The holder of this client lock has heard {@link Delete}, and is finishing its calls. */
  record Closing(String lock) implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(8).add(lock);
    }
  }

  /**
   * A client has closed. It says so here because its session ends when its lock is freed, which can
   * overtake a message.
   */
  record Left(String client) implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(9).add(client);
    }
  }

  /**
   * A client has calls that nobody answers. A hidden page acts on this, as its own timers are
   * throttled.
   */
  record Waiting() implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(10);
    }
  }

  /**
   * A page asks the owner and the standby for their {@link Place}. One that is stopped cannot
   * answer.
   */
  record Ask() implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(11);
    }
  }

  /**
   * The page that holds the owner lock, or else the standby lock, says whether it is visible and
   * its worker warm.
   */
  record Place(boolean owner, boolean visible, boolean warm) implements LobbyMessage {
    /** What a standby says when it can no longer relieve a hidden owner. */
    public static final Place NO_SUCCESSOR = new Place(false, false, false);

    /** Whether a hidden owner should give the baton to this page. */
    public boolean isSuccessor() {
      return !owner && visible && warm;
    }

    @Override
    public void write(ListValue list, Values values) {
      list.add(12).add(values.bool(owner)).add(values.bool(visible)).add(values.bool(warm));
    }
  }

  /** An owner that stays has ended this session. Its farewell may have gone to a silent port. */
  record Dismissed(String session) implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(13).add(session);
    }
  }

  /**
   * What has been in the way for {@code spent} ms, for callers whose time runs out before the owner
   * can tell them. With no {@code what}, that work is over.
   */
  record Busy(@Nullable String what, Source whose, double spent, @Nullable String sql)
      implements LobbyMessage {
    @Override
    public void write(ListValue list, Values values) {
      list.add(14).add(what).add(whose.context()).add(whose.path()).add(spent).add(sql);
    }
  }

  /** Reads the message that starts at {@code start}. */
  static LobbyMessage read(Value list, int start) {
    Fields fields = new Fields(list, start);
    return switch (fields.integer()) {
      case 0 ->
          new Hello(
              fields.text(),
              fields.integer(),
              fields.text(),
              fields.value(),
              new Source(fields.text(), fields.text()),
              fields.flag());
      case PRESENT -> new Present();
      case 2 -> new Announce(fields.text());
      case 3 -> new Obstacle(fields.textOrNull(), fields.ownError());
      case 4 -> new Failed(fields.error(), fields.textOrNull(), fields.textOrNull());
      case 5 -> new Crashed(fields.textOrNull(), fields.number(), fields.ownErrorOrNull());
      case 6 -> new Meet(fields.text(), fields.text());
      case 7 -> new Delete();
      case 8 -> new Closing(fields.text());
      case 9 -> new Left(fields.text());
      case 10 -> new Waiting();
      case 11 -> new Ask();
      case 12 -> new Place(fields.flag(), fields.flag(), fields.flag());
      case 13 -> new Dismissed(fields.text());
      case 14 ->
          new Busy(
              fields.textOrNull(),
              new Source(fields.text(), fields.text()),
              fields.number(),
              fields.textOrNull());
      default -> throw new IllegalArgumentException("There is no such lobby message.");
    };
  }
}
