package dev.tabbaton.calls;

import dev.tabbaton.election.Topic;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;

/** The sessions of an open owner: it takes their messages apart for the handler. */
final class Owner {
  final CallQueue queue;
  final List<Session> sessions = new ArrayList<>();
  private final List<Session> unflushed = new ArrayList<>();
  private final Platform platform;
  private final LockManager locks;
  private final String term;
  private final Term tenure;
  private boolean halted;

  Owner(Platform platform, LockManager locks, String term, Topic topic, Term tenure) {
    this.platform = platform;
    this.locks = locks;
    this.term = term;
    this.tenure = tenure;
    queue = new CallQueue(platform.clock(), topic.label(), tenure::flush, this::nameSuspect);
  }

  /** Whether the hello began a session. */
  boolean admit(Value hello, String epoch, Handler handler) {
    String client = hello.at(Lobby.BODY).asString();
    int number = hello.at(Lobby.BODY + 1).asInt();
    for (Session known : sessions) {
      if (known.client().equals(client)) {
        if (known.number >= number) {
          return false;
        }
        guarded(() -> drop(known, handler), handler);
        break;
      }
    }
    LockManager.Request deathWatch =
        locks.request(hello.at(Lobby.BODY + 2).asString(), Mode.SHARED, Policy.WAIT);
    Session session =
        new Session(
            platform,
            term,
            client,
            number,
            deathWatch,
            unflushed,
            (from, message) -> guarded(() -> receive(from, message, handler), handler));
    sessions.add(session);
    deathWatch
        .granted()
        .listen(dead -> guarded(() -> drop(session, handler), handler), platform::report);
    guarded(
        () -> {
          Value information = handler.welcome(session, hello.at(Lobby.BODY + 3));
          session.say(Wire.WELCOME).add(epoch).add(information);
        },
        handler);
    return true;
  }

  void attach(String id, Port port) {
    for (Session session : sessions) {
      if (Link.session(session.client(), session.number).equals(id)) {
        session.link.attach(port);
        return;
      }
    }
    port.close();
  }

  /** The page knows which call is about to run. */
  void noted(Handler handler) {
    guarded(queue::admitSuspect, handler);
  }

  /** Stops running queued calls, or goes on. */
  void setPaused(boolean paused, Handler handler) {
    queue.setPaused(paused);
    if (!paused) {
      guarded(() -> {}, handler);
    }
  }

  /** The client will not come back. */
  void left(String client, Handler handler) {
    guarded(
        () -> {
          for (Session session : new ArrayList<>(sessions)) {
            if (session.client().equals(client)) {
              drop(session, handler);
            }
          }
          handler.left(client);
        },
        handler);
  }

  /** Takes in no more messages. The replies so far can still be sent. */
  void halt() {
    halted = true;
    queue.setPaused(true);
    queue.close();
  }

  private void nameSuspect(Call call) {
    platform
        .parent()
        .post(
            Wire.control(platform.values(), Wire.SUSPECT)
                .add(call.session().client())
                .add(call.sequence()));
  }

  boolean hasNews() {
    return !unflushed.isEmpty();
  }

  void flush() {
    for (int i = 0; i < unflushed.size(); i++) {
      unflushed.get(i).flush();
    }
    unflushed.clear();
  }

  /** Ends every session, with the promise that no unanswered call was run. */
  void dismiss(Handler handler) {
    for (Session session : new ArrayList<>(sessions)) {
      session.say(Wire.FAREWELL);
      session.flush();
      drop(session, handler);
    }
  }

  /** Stops hearing and speaking, without a word to the handler. */
  void silence() {
    for (Session session : sessions) {
      session.link.close();
      session.deathWatch.release();
      queue.drop(session, call -> true);
    }
    sessions.clear();
    queue.close();
  }

  private void guarded(Runnable step, Handler handler) {
    if (halted) {
      return;
    }
    try {
      step.run();
      handler.work();
    } catch (RuntimeException e) {
      tenure.abort(e);
    }
  }

  private void receive(Session session, Value message, Handler handler) {
    double now = platform.clock().now();
    int size = message.size();
    for (int at = Link.BODY; at < size; ) {
      switch (message.at(at++).asInt()) {
        case Wire.CALL -> {
          double sequence = message.at(at++).asNumber();
          double left = message.at(at++).asNumber();
          double stamp = message.at(at++).asNumber();
          int crashes = message.at(at++).asInt();
          Call call = new Call(session, sequence, now + left, stamp, message.at(at++));
          call.suspect = crashes > 0;
          if (!handler.intercept(call)) {
            queue.add(call);
          }
        }
        case Wire.CONFIRM -> {
          session.confirm(message.at(at++).asNumber());
          queue.unpark(session);
          handler.confirmed(session);
        }
        case Wire.CANCEL -> {
          double sequence = message.at(at++).asNumber();
          if (!queue.drop(session, call -> call.sequence() == sequence)) {
            handler.cancel(session, sequence);
          }
        }
        default -> handler.event(session, message.at(at++));
      }
    }
  }

  private void drop(Session session, Handler handler) {
    if (sessions.remove(session)) {
      session.link.close();
      session.deathWatch.release();
      queue.drop(session, call -> true);
      handler.dropped(session);
    }
  }
}
