package dev.tabbaton.internal.owner;

import static dev.tabbaton.internal.transcript.Transcript.EPOCH;
import static dev.tabbaton.internal.transcript.Transcript.TOPIC;
import static dev.tabbaton.internal.transcript.Transcript.VALUES;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.transcript.Partial;
import dev.tabbaton.internal.transcript.Transcript;
import dev.tabbaton.internal.wire.LobbyMessage.Hello;
import dev.tabbaton.internal.wire.SessionMessage.Farewell;
import dev.tabbaton.internal.wire.SessionMessage.Next;
import dev.tabbaton.internal.wire.SessionMessage.Request;
import dev.tabbaton.internal.wire.Source;
import dev.tabbaton.internal.wire.WorkerMessage;
import dev.tabbaton.internal.wire.WorkerMessage.Adopt;
import dev.tabbaton.internal.wire.WorkerMessage.Noted;
import dev.tabbaton.internal.wire.WorkerMessage.Release;
import dev.tabbaton.internal.wire.WorkerMessage.Stance;
import dev.tabbaton.internal.wire.WorkerMessage.Take;
import dev.tabbaton.platform.Platform;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The term is "T", and its one client is "c". The handler runs a call until the test finishes it.
 */
class OwnerTest {
  private static final String FILE = "tab-baton/db/file";

  private final Transcript t = new Transcript();
  private final Platform platform = t.platform();
  private final Owner owner =
      new Owner(
          platform, Partial.of(Resource.class, this::resource), new Take("db", "T", -1, EPOCH));
  private Call running;

  private Object resource(String method, Object[] arguments) {
    return switch (method) {
      case "topic" -> TOPIC;
      case "files" -> Promise.resolved(List.of("file"));
      case "mayRest" -> true;
      case "open" -> Promise.resolved(Partial.of(Handler.class, this::handler));
      default -> null;
    };
  }

  private Object handler(String method, Object[] arguments) {
    if (method.equals("work")) {
      if (running == null && (running = owner.queue().peek(platform.clock().now())) != null) {
        owner.queue().remove();
        t.note("run " + running.request());
      }
      owner.flush();
    }
    return switch (method) {
      case "welcome" -> VALUES.nothing();
      case "isIdle" -> running == null;
      case "finish" -> Promise.done();
      case "dispose" -> true;
      default -> null;
    };
  }

  private Transcript finishCall() {
    return t.run(
        () -> {
          running.reply(VALUES.string("done"));
          running = null;
          owner.flush();
          owner.workedAlone();
        });
  }

  private Transcript hello(int session) {
    return t.inLobby(
        new Hello("c", session, "client:c", VALUES.nothing(), new Source("tab", ""), false));
  }

  private Transcript call(int sequence, int crashes) {
    return t.inSession(
        "c-1", "T", new Request(sequence, 30_000, 0, crashes, VALUES.string("call " + sequence)));
  }

  private Transcript fromPage(WorkerMessage message) {
    return t.run(() -> owner.hear(message, null));
  }

  @BeforeEach
  void start() {
    t.run(owner::start).gives("request term:T", "request files");
    t.grant("term:T").gives();
  }

  private void serve() {
    t.grant("files").skip();
    hello(1).gives("watch client:c", "c-1: Welcome(E, null)");
  }

  @Test
  void itOpensNothingBeforeItHasTheFilesLockAndThenAnswersWhoeverSaidHello() {
    hello(1).gives();

    t.grant("files")
        .gives(
            "lobby: Announce(T)",
            "open " + FILE,
            "flush " + FILE,
            "page: Opened",
            "watch client:c",
            "c-1: Welcome(E, null)");
  }

  @Test
  void aSessionIsBegunOnceEvenAfterItHasEnded() {
    serve();
    hello(1).gives();
    t.run(owner::dismissAll).gives("c-1: Farewell(AGAIN)", "lobby: Dismissed(c-1)");

    hello(1).gives();
    call(1, 0).gives();
    hello(2).gives("watch client:c", "c-2: Welcome(E, null)");
  }

  @Test
  void toYieldItFinishesTheRunningCallAndLeavesTheQueuedOneToTheNextOwner() {
    serve();
    call(1, 0).gives("run call 1");
    call(2, 0).gives();

    fromPage(new Adopt(Stance.YIELD)).gives();
    finishCall().gives("c-1: Result(1, done)", "c-1: Farewell(MOVING)");

    t.inSession("c-1", "T", new Farewell(Next.MOVING))
        .gives("close " + FILE, "release files", "page: Stopped(DONE, null, null)");
    fromPage(new Release()).gives("release term:T");
  }

  @Test
  void itRestsWithinASecondOfItsLastWorkThoughAClientIsStopped() {
    serve();
    fromPage(new Adopt(Stance.REST)).pass(600).gives();
    call(1, 0);
    finishCall().skip();

    t.pass(699).gives();
    t.pass(1).gives("c-1: Farewell(RESTING)");
    t.pass(100).gives("close " + FILE, "release files", "page: Stopped(DONE, null, null)");
  }

  @Test
  void aCallThatSawAWorkerGoDownRunsOnlyOnceThePageKnowsIt() {
    serve();

    call(1, 1).gives("page: Suspect(c, 1)");
    fromPage(new Noted()).gives("run call 1");
  }

  @Test
  void theQueuedCallsOfAClientThatHasGoneNeverRun() {
    serve();
    call(1, 0);
    call(2, 0).skip();

    t.grant("client:c");

    t.run(() -> running = null);
    fromPage(new Adopt(Stance.KEEP)).gives();
  }

  @Test
  void afterAnErrorItSaysNoFarewell() {
    serve();
    call(1, 0).skip();

    t.run(() -> owner.abort(new BatonException(Code.STORAGE_UNAVAILABLE, "No disk.")))
        .gives("close " + FILE, "release files", "page: Stopped(BROKEN, No disk., null)");
  }
}
