package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.election.Topic;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that other tabs can see of a client: its lock, its seat in the lobby and its bid for the
 * baton. It ends when the page is frozen or cached, and a new one starts on its return.
 */
final class Presence implements Lobby.Listener, Candidate.Listener {
  private static final int B = Lobby.BODY;
  private static final double VACANCY_POLL = 100;
  private static final double FIRST_BACK_OFF = 50;
  private static final double LONGEST_BACK_OFF = 10_000;

  private final Platform platform;
  private final LockManager locks;
  private final ClientSetup setup;
  private final Client client;
  private final Contact contact;
  private final String lockName;
  private final LockManager.Request lock;
  private final List<Subscription> meetings = new ArrayList<>();
  private final Alarm vacancyCheck;
  private final Alarm nextBid;
  private @Nullable Lobby lobby;
  private @Nullable Candidate candidate;
  private @Nullable BatonException startFailure;
  private double backOff = FIRST_BACK_OFF;
  private boolean crashedOpening;
  private boolean over;

  Presence(
      Platform platform, LockManager locks, ClientSetup setup, Client client, Contact contact) {
    this.platform = platform;
    this.locks = locks;
    this.setup = setup;
    this.client = client;
    this.contact = contact;
    vacancyCheck = new Alarm(platform.clock(), this::checkVacancy);
    nextBid = new Alarm(platform.clock(), this::bid);
    lockName = setup.topic().clientLock(platform.randomId());
    lock = locks.request(lockName, Mode.EXCLUSIVE, Policy.WAIT);
    lock.granted()
        .listen(
            granted -> {
              lobby = new Lobby(platform, setup.topic(), setup.version(), canOwn(), this);
              contact.greet();
            },
            error -> client.fail(StorageErrors.of(error, "lock", lockName)));
    bid();
  }

  void hello(String id, int session, Value greeting, boolean again) {
    if (lobby != null) {
      lobby.post(
          lobby
              .start(Wire.HELLO)
              .add(id)
              .add(session)
              .add(lockName)
              .add(greeting)
              .add(platform.values().bool(again)));
    }
    probe(again);
  }

  boolean owns(@Nullable String term) {
    return candidate != null && candidate.term.equals(term);
  }

  /** What is known here of why nobody owns the resource. */
  String whyVacant() {
    if (startFailure != null) {
      return startFailure.getMessage();
    } else if (candidate != null && candidate.isStarting()) {
      return "This tab's worker is still loading, is stuck, or never called serve().";
    }
    return canOwn()
        ? "No tab has answered as its owner; one may be suspended with it open."
        : "No tab has answered as its owner, and this caller cannot become one.";
  }

  /** Tries for a direct port to the owner's worker. Nothing waits for it. */
  void upgrade(String session, Link link) {
    if (candidate != null && owns(link.term())) {
      Channels.Pipe pipe = platform.channels().pipe();
      candidate.handOver(session, pipe.far());
      link.attach(pipe.near());
    } else if (lobby != null && platform.isPage()) {
      lobby.post(lobby.start(Wire.MEET).add(link.term()).add(session));
      meet(session, link::attach);
    }
  }

  private void meet(String session, Consumer<Port> onMet) {
    // Meetings that never come about are only dropped here, so keep the latest few.
    if (meetings.size() == 64) {
      meetings.remove(0).cancel();
    }
    meetings.add(platform.channels().meet(session, onMet));
  }

  /** Makes a bid if this tab can and has none, as after a worker that would not load. */
  void bid() {
    Worker.Factory workers = setup.workers();
    if (workers != null && canOwn() && candidate == null && !over) {
      candidate = new Candidate(platform, locks, setup, workers, this);
    }
  }

  /** Ends the bid in good order, and makes no other. {@code leaver} will send no call again. */
  Promise<Void> retire(@Nullable String leaver) {
    if (lobby != null && leaver != null) {
      lobby.post(lobby.start(Wire.LEFT).add(leaver));
    }
    over = true;
    return candidate == null ? Promise.done() : candidate.retire(leaver);
  }

  /** Lets go of everything within this task. */
  Promise<Void> end() {
    over = true;
    if (candidate != null) {
      candidate.end();
    }
    if (lobby != null) {
      lobby.close();
    }
    vacancyCheck.cancel();
    nextBid.cancel();
    meetings.forEach(Subscription::cancel);
    return lock.release();
  }

  @Override
  public void hear(int type, Value message) {
    Value first = message.at(B);
    Value second = message.at(B + 1);
    switch (type) {
      case Wire.HELLO -> probe(message.at(B + 4).asBoolean());
      case Wire.ANNOUNCE -> contact.ownerChanged(first.asString(), null);
      case Wire.OBSTACLE ->
          contact.ownerChanged(first.asString(), (BatonException) Errors.decode(second));
      case Wire.FAILED -> contact.ownerFailed(Errors.decode(first), Errors.textOrNull(second));
      case Wire.CRASHED ->
          contact.workerCrashed(Errors.textOrNull(first), second.asNumber(), message.at(B + 2));
      case Wire.MEET -> {
        Candidate owner = candidate;
        if (owner != null && owns(first.asString())) {
          meet(second.asString(), port -> owner.handOver(second.asString(), port));
        }
      }
      case Wire.DELETE ->
          client.finish(
              new BatonException(Code.CLOSED, "The " + setup.topic().label() + " was deleted."));
      default -> {}
    }
  }

  @Override
  public void outranked() {
    String message =
        "A tab with a newer version has taken over " + setup.topic().label() + ". Reload this tab.";
    client.fail(new BatonException(Code.OUTDATED, message));
  }

  @Override
  public @Nullable String knownEpoch() {
    return contact.epoch();
  }

  @Override
  public void couldNotStart(BatonException why) {
    candidate = null;
    startFailure = why;
    checkVacancy();
  }

  /** Runs {@code action} if no tab is the owner or in line to be. */
  void ifVacant(Runnable action) {
    askVacancy(action, () -> {});
  }

  /** A tab without a worker can still follow, so it fails only if no other tab could own. */
  private void checkVacancy() {
    BatonException why = startFailure;
    if (why != null && isStranded()) {
      askVacancy(
          () -> {
            if (isStranded()) {
              client.fail(why);
            }
          },
          () -> vacancyCheck.ringBy(platform.clock().now() + VACANCY_POLL));
    }
  }

  private boolean isStranded() {
    return candidate == null && !contact.hasOwner();
  }

  private void askVacancy(Runnable ifVacant, Runnable otherwise) {
    Topic topic = setup.topic();
    locks
        .query()
        .listen(
            claims -> {
              boolean taken = false;
              for (LockManager.Claim claim : claims) {
                taken |=
                    claim.name().equals(topic.ownerLock())
                        || claim.name().equals(topic.standbyLock());
              }
              if (!over) {
                (taken ? otherwise : ifVacant).run();
              }
            },
            platform::report);
  }

  @Override
  public void stopped(Throwable why, @Nullable String epoch) {
    candidate = null;
    // These two are about this tab's code, not the files. Other tabs may do better.
    boolean ours = BatonException.is(why, Code.OUTDATED) || BatonException.is(why, Code.MISUSE);
    if (lobby != null && !ours) {
      lobby.post(lobby.start(Wire.FAILED).add(Errors.encode(platform.values(), why)).add(epoch));
    }
    contact.ownerFailed(why, epoch);
    bid();
  }

  @Override
  public void heldUp(String term, Value error) {
    candidate = null;
    if (lobby != null) {
      lobby.post(lobby.start(Wire.OBSTACLE).add(term).add(error));
    }
    contact.ownerChanged(term, (BatonException) Errors.decode(error));
    nextBid.ringBy(platform.clock().now() + backOff);
    backOff = Math.min(2 * backOff, LONGEST_BACK_OFF);
  }

  @Override
  public void crashed(boolean hadOpened, @Nullable String suspect, double sequence, Value error) {
    if (!hadOpened && crashedOpening) {
      String message =
          "Two workers died or hung while opening "
              + setup.topic().label()
              + ". Check that the worker option starts the right script.";
      stopped(new BatonException(Code.WORKER_FAILED, message), null);
      return;
    }
    crashedOpening = !hadOpened;
    backOff = FIRST_BACK_OFF;
    candidate = null;
    if (lobby != null) {
      lobby.post(lobby.start(Wire.CRASHED).add(suspect).add(sequence).add(error));
    }
    contact.workerCrashed(suspect, sequence, error);
    bid();
  }

  private void probe(boolean inVain) {
    Candidate bid = candidate;
    if (bid != null) {
      bid.probe();
      if (inVain) {
        bid.unblock(lockName);
      }
    }
  }

  private boolean canOwn() {
    return setup.workers() != null && platform.isPage();
  }
}
