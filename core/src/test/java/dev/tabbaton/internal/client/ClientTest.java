package dev.tabbaton.internal.client;

import static dev.tabbaton.internal.transcript.Transcript.EPOCH;
import static dev.tabbaton.internal.transcript.Transcript.TOPIC;
import static dev.tabbaton.internal.transcript.Transcript.VALUES;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.ownership.Setup;
import dev.tabbaton.internal.transcript.Partial;
import dev.tabbaton.internal.transcript.Transcript;
import dev.tabbaton.internal.wire.LobbyMessage.Announce;
import dev.tabbaton.internal.wire.LobbyMessage.Obstacle;
import dev.tabbaton.internal.wire.SessionMessage.Farewell;
import dev.tabbaton.internal.wire.SessionMessage.Next;
import dev.tabbaton.internal.wire.SessionMessage.Result;
import dev.tabbaton.internal.wire.SessionMessage.Welcome;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Value;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The client is "id1", its sessions are "id1-1" and so on, and owners' terms are "A" and "B". */
class ClientTest {
  private static final Welcome WELCOME = new Welcome(EPOCH, VALUES.nothing());

  private final Transcript t = new Transcript();

  /** Of its calls, only "repeatable" may be sent again. */
  private final Protocol protocol =
      Partial.of(
          Protocol.class,
          (method, arguments) ->
              switch (method) {
                case "greeting" -> VALUES.string("hi");
                case "hintForTimeout" -> "";
                case "welcomed" -> Promise.done();
                case "mayResend" -> ((Value) arguments[0]).asString().equals("repeatable");
                default -> null;
              });

  private final Client client =
      new Client(t.platform(), new Setup(TOPIC, -1, null, VALUES.nothing(), 30_000), protocol);

  private Transcript call(String request) {
    return t.run(
        () ->
            client
                .call(VALUES.string(request), Wait.upTo(2_500), Delivery.IN_ORDER)
                .listen(
                    value -> t.note(request + " gives " + value),
                    error ->
                        t.note(
                            request
                                + " fails: "
                                + ((BatonException) error).code()
                                + ", "
                                + ((BatonException) error).applied())));
  }

  private static Result result(int sequence) {
    return new Result(sequence, VALUES.string("done"));
  }

  @BeforeEach
  void join() {
    client.subscribe(() -> t.note("is " + client.status()));
    t.run(client::start).gives("request client:id2");
    t.grant("client:id2").gives("lobby: Hello(id1, 1, client:id2, hi)", "lobby: Waiting");
  }

  private void welcome() {
    t.inSession("id1-1", "A", WELCOME).gives("watch term:A", "is FOLLOWER");
  }

  @Test
  void aCallWaitsForTheWelcomeAndIsConfirmedWithTheNext() {
    call("first").gives();
    t.inSession("id1-1", "A", WELCOME)
        .gives("watch term:A", "is FOLLOWER", "id1-1: Request(1, 2400, 0, 0, first)");
    t.inSession("id1-1", "A", result(1)).gives("first gives done");
    call("second").gives("id1-1: Request(2, 2400, 0, 0, second)", "id1-1: Confirm(1)");
  }

  @Test
  void afterACrashOnlyWhatMayBeRepeatedGoesToTheNextOwnerWithItsStamp() {
    welcome();
    call("once").skip();
    call("repeatable").skip();

    t.grant("term:A").gives("lobby: Waiting", "is CONNECTING");
    t.inLobby(new Announce("B")).gives("lobby: Hello(id1, 2, client:id2, hi)", "watch term:B");
    t.inSession("id1-2", "B", WELCOME)
        .gives(
            "once fails: OWNER_LOST, UNKNOWN",
            "is FOLLOWER",
            "id1-2: Request(2, 2400, 1, 0, repeatable)",
            "id1-2: Confirm(1)");
    t.inSession("id1-1", "A", result(2)).gives();
  }

  @Test
  void theLastWordsOfAnOwnerCountThoughTheEndOfItsTermOvertookThem() {
    welcome();
    call("answered").skip();
    call("unrun").skip();
    t.grant("term:A").skip();

    t.inSession("id1-1", "A", result(1), new Farewell(Next.MOVING))
        .gives("answered gives done", "id1-1: Farewell(MOVING)");

    t.inLobby(new Announce("B")).skip();
    t.inSession("id1-2", "B", WELCOME)
        .gives("is FOLLOWER", "id1-2: Request(2, 2400, 0, 0, unrun)", "id1-2: Confirm(1)");
  }

  @Test
  void wordFromAnotherTermEndsASessionOnlyWhileThatTermHasOrAwaitsTheFiles() {
    welcome();
    hold(TOPIC.termLock("A"), "worker a");
    hold(TOPIC.filesLock(), "worker a");
    hold(TOPIC.termLock("past"), "slow worker");

    t.inLobby(new Announce("past")).gives();
    t.inLobby(new Obstacle("past", new BatonException(Code.FILE_BUSY, "It is locked."))).gives();

    t.heldElsewhere.clear();
    hold(TOPIC.termLock("B"), "worker b");
    hold(TOPIC.filesLock(), "worker b");
    t.inLobby(new Announce("B"))
        .gives("lobby: Hello(id1, 2, client:id2, hi)", "watch term:B", "is CONNECTING");
  }

  private void hold(String lock, String worker) {
    t.heldElsewhere.add(new LockManager.Claim(lock, LockManager.Mode.EXCLUSIVE, worker, true));
  }

  @Test
  void whileNobodyAnswersItAsksEachSecondAndACallFailsWithWhatIsInTheWay() {
    call("write").gives();
    t.inLobby(new Obstacle(null, new BatonException(Code.FILE_BUSY, "It is locked."))).gives();

    t.pass(1_000).gives("lobby: Waiting", "lobby: Hello(id1, 1, client:id2, hi)");
    t.pass(1_000).skip();
    t.pass(500).gives("write fails: FILE_BUSY, NO");
    welcome();
  }

  @Test
  void asleepItHoldsNothingAndItWakesWithANewLockAndSession() {
    welcome();

    t.fire(Lifecycle.Event.FREEZE).gives("release client:id2", "is CONNECTING");
    t.inLobby(new Announce("B")).gives();

    t.fire(Lifecycle.Event.RESUME).gives("request client:id3");
    t.grant("client:id3").gives("lobby: Hello(id1, 2, client:id3, hi)");
  }

  @Test
  void itNeverWorksWithOtherFilesThanItFirstFound() {
    welcome();
    t.grant("term:A").inLobby(new Announce("B")).skip();

    t.inSession("id1-2", "B", new Welcome("another", VALUES.nothing()))
        .gives("lobby: Left(id1)", "release client:id2", "is FAILED");
    call("write").gives("write fails: STORAGE_CLEARED, NO");
  }

  @Test
  void closingRefusesNewCallsAndWaitsForThoseMade() {
    welcome();
    call("early").skip();

    t.run(client::close).gives("is CLOSED");
    call("late").gives("late fails: CLOSED, NO");
    t.inSession("id1-1", "A", result(1))
        .gives("early gives done", "lobby: Left(id1)", "release client:id2");
  }
}
