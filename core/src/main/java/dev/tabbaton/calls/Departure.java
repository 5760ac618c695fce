package dev.tabbaton.calls;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * An owner's wait for its clients to hear its farewell, which each shows by saying hello again. If
 * the next owner's announcement came first, they would take their calls for lost.
 */
final class Departure {
  /** A suspended client never answers. */
  private static final double PATIENCE = 100;

  private final List<Session> sessions;
  private final List<Session> unaware = new ArrayList<>();
  private final Promise<Void> heard = new Promise<>();

  /** {@code sessions} is the owner's own list. */
  Departure(List<Session> sessions) {
    this.sessions = sessions;
  }

  /** Notes who is still there, just before the farewells. */
  void count() {
    unaware.addAll(sessions);
  }

  /** Call it once the farewells have been sent. */
  Promise<Void> await(Clock clock) {
    return unaware.isEmpty()
        ? Promise.done()
        : heard.always(clock.after(PATIENCE, () -> heard.resolve(null))::cancel);
  }

  void hear(Value hello) {
    String client = hello.at(Lobby.BODY).asString();
    int number = hello.at(Lobby.BODY + 1).asInt();
    if (unaware.removeIf(session -> session.client().equals(client) && session.number < number)
        && unaware.isEmpty()) {
      heard.resolve(null);
    }
  }
}
