package dev.tabbaton.internal.ownership;

import static dev.tabbaton.internal.transcript.Transcript.TOPIC;
import static dev.tabbaton.internal.transcript.Transcript.VALUES;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.ownership.Ownership.Demand;
import dev.tabbaton.internal.transcript.Transcript;
import dev.tabbaton.internal.wire.LobbyMessage.Announce;
import dev.tabbaton.internal.wire.LobbyMessage.Ask;
import dev.tabbaton.internal.wire.LobbyMessage.Place;
import dev.tabbaton.internal.wire.LobbyMessage.Waiting;
import dev.tabbaton.internal.wire.WorkerMessage.Ending;
import dev.tabbaton.internal.wire.WorkerMessage.Opened;
import dev.tabbaton.internal.wire.WorkerMessage.Ready;
import dev.tabbaton.internal.wire.WorkerMessage.Stopped;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import org.junit.jupiter.api.Test;

/** The page's terms are "id1" and so on, and another page's is "other". */
class OwnershipTest {
  private static final Demand VACANT = new Demand(true, true, null);
  private static final Demand OWNED = new Demand(false, true, null);
  private static final Demand RESTING = new Demand(true, false, null);
  private static final Stopped DONE = new Stopped(Ending.DONE, null, null);

  private final Transcript t = new Transcript();
  private final Platform platform = t.platform();
  private final Ownership ownership =
      new Ownership(
          platform,
          platform.locks(),
          new Setup(TOPIC, -1, t::startWorker, VALUES.nothing(), 30_000),
          t::startWorker,
          "me");

  private Transcript demand(Demand demand) {
    return t.run(() -> ownership.update(demand));
  }

  private void becomeOwner() {
    demand(VACANT).gives("request standby");
    t.grant("standby").gives("request owner");
    t.grant("owner").gives("release standby", "start a worker", "worker: Prepare(null)");
    t.fromWorker(new Ready()).gives("worker: Take(db, id1, -1, null)");
    t.inLobby(new Announce("id1")).gives("watch term:id1");
    demand(OWNED).gives();
    t.fromWorker(new Opened()).gives();
  }

  private void becomeStandby() {
    t.inLobby(new Announce("other")).gives("request standby");
    demand(OWNED).gives();
    t.grant("standby").gives("request owner");
    t.pass(150).gives("start a worker", "worker: Prepare(null)");
    t.fromWorker(new Ready()).gives("lobby: Place(false, true, true)");
  }

  @Test
  void theStandbyTakesOverWithItsWarmWorker() {
    becomeStandby();
    t.pass(60_000).gives();

    t.grant("owner").gives("release standby", "worker: Take(db, id1, -1, null)");
  }

  @Test
  void aHiddenPageLeavesTheLineUntilThereIsNoOwner() {
    becomeStandby();

    t.setVisible(false)
        .gives("release standby", "release owner", "lobby: Place(false, false, false)");
    demand(VACANT).gives("request standby", "lobby: Ask");
  }

  @Test
  void aVisibleOwnerKeepsTheBatonAndAHiddenOneYieldsToAVisibleStandby() {
    becomeOwner();
    t.inLobby(new Place(false, true, true)).gives();
    t.inLobby(new Ask()).gives("lobby: Place(true, true, true)");

    t.setVisible(false).gives("worker: Adopt(YIELD)", "lobby: Place(true, false, true)");
    demand(OWNED).gives();
    t.fromWorker(DONE).gives("release owner", "worker: Release");
  }

  @Test
  void aHiddenPageThatGetsTheBatonBackDoesNotYieldAgainToASuccessorThatHasGone() {
    becomeOwner();
    t.inLobby(new Place(false, true, true)).skip();
    t.setVisible(false).skip();
    t.fromWorker(DONE).skip();

    demand(VACANT).skip();
    t.grant("standby").skip();

    t.grant("owner")
        .gives(
            "release standby",
            "worker: Take(db, id2, -1, null)",
            "lobby: Place(true, false, true)");
  }

  @Test
  void whereNothingWarnsOfASuspensionAHiddenOwnerRestsUntilSomebodyWaits() {
    t.warnsOfFreezing = false;
    becomeOwner();

    t.setVisible(false).gives("worker: Adopt(REST)", "lobby: Place(true, false, true)");
    demand(RESTING).gives();
    t.fromWorker(DONE).gives("release owner", "worker: Release");
    t.pass(60_000).gives();

    t.inLobby(new Waiting()).gives("request standby", "lobby: Ask");
    t.grant("standby").skip();
    t.grant("owner")
        .gives(
            "release standby",
            "worker: Take(db, id2, -1, null)",
            "worker: Adopt(REST)",
            "lobby: Place(true, false, true)");
  }

  @Test
  void bothLocksAreTakenFromAPageThatDoesNotAnswer() {
    demand(VACANT).skip();
    t.pass(200).gives("lobby: Ask");

    t.pass(1_000).gives("release standby", "steal standby");
    t.grant("standby").gives("request owner", "lobby: Ask", "release owner", "steal owner");
  }

  @Test
  void theOwnerLockIsLeftToAPageThatAnswersOrHasTheFiles() {
    becomeStandby();
    demand(VACANT).gives();
    t.pass(200).gives("lobby: Ask");

    t.inLobby(new Place(true, true, false)).pass(1_000).gives("lobby: Ask");

    t.heldElsewhere.add(
        new LockManager.Claim(TOPIC.filesLock(), LockManager.Mode.EXCLUSIVE, "other", true));
    t.pass(1_000).gives("lobby: Ask");
  }

  @Test
  void aPageThatRunsNoMicrotasksAsBehindADialogInFirefoxDoesNotAnswer() {
    becomeStandby();
    t.runsMicrotasks = false;

    t.inLobby(new Ask()).gives();
  }

  @Test
  void anOwnerThatFindsItsLockTakenYields() {
    becomeOwner();

    t.takeAway("owner").gives("worker: Adopt(YIELD)");
  }

  @Test
  void aWorkerThatDiesIsReportedAndThePageQueuesAgain() {
    becomeOwner();

    t.grant("term:id1")
        .gives(
            "lobby: Crashed(null, 0, null)", "end the worker", "release owner", "request standby");
  }

  @Test
  void aWorkerThatIgnoresPingsForTenSecondsIsEnded() {
    becomeOwner();
    t.inLobby(new Waiting()).gives("worker: Ping");

    t.pass(10_001)
        .inLobby(new Waiting())
        .gives(
            "lobby: Crashed(null, 0, null)", "end the worker", "release owner", "request standby");
  }

  @Test
  void afterTwoWorkersThatFailTheNextOnesWaitLongerAndLonger() {
    Stopped broken =
        new Stopped(Ending.BROKEN, new BatonException(Code.STORAGE_UNAVAILABLE, "No disk."), null);
    demand(VACANT).skip();
    for (int pause : new int[] {0, 0, 100, 200, 400}) {
      t.grant("standby").grant("owner").fromWorker(new Ready()).skip();
      t.fromWorker(broken);
      if (pause > 0) {
        t.pass(pause - 1)
            .gives("lobby: Obstacle(null, No disk.)", "end the worker", "release owner");
        t.pass(1).gives("request standby");
      }
    }
  }

  @Test
  void aClosingPageGivesItsWorkerASecond() {
    becomeOwner();

    t.run(() -> ownership.retire("me")).gives("worker: Stop(me)");
    t.pass(1_000).gives("end the worker", "release owner");
  }
}
