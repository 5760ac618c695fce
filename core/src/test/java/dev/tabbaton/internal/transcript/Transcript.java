package dev.tabbaton.internal.transcript;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.wire.LobbyMessage;
import dev.tabbaton.internal.wire.SessionMessage;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.internal.wire.Wire;
import dev.tabbaton.internal.wire.WorkerMessage;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The world around one state machine. Nothing happens in it unless the test says so, and all that
 * the machine does is written down, a line each. Random ids are "id1", "id2" and so on.
 */
public final class Transcript {
  public static final Topic TOPIC = Topic.database("db");
  public static final Values VALUES = Plain.VALUES;
  public static final String EPOCH = "tab-baton/db/.tab-baton-epoch-E";

  private record Timer(double due, Runnable task) {}

  private record Claim(Promise<Boolean> granted, Promise<Void> lost) {}

  /** What {@code locks.query()} finds. */
  public final List<LockManager.Claim> heldElsewhere = new ArrayList<>();

  public boolean warnsOfFreezing = true;
  public boolean runsMicrotasks = true;

  private final List<String> lines = new ArrayList<>();
  private final List<Timer> timers = new ArrayList<>();
  private final ArrayDeque<Runnable> microtasks = new ArrayDeque<>();
  private final Map<String, Claim> claims = new HashMap<>();
  private final Map<String, Port.Receiver> receivers = new HashMap<>();
  private final Map<String, Integer> batches = new HashMap<>();
  private final List<Consumer<Lifecycle.Event>> listeners = new ArrayList<>();
  private double now;
  private int ids;
  private boolean visible = true;

  // Events in.

  /** Runs one task, and its microtasks. */
  public Transcript run(Runnable task) {
    task.run();
    while (runsMicrotasks && !microtasks.isEmpty()) {
      microtasks.remove().run();
    }
    return this;
  }

  public Transcript pass(double milliseconds) {
    double end = now + milliseconds;
    timers.sort(Comparator.comparingDouble(Timer::due));
    while (!timers.isEmpty() && timers.get(0).due <= end) {
      Timer timer = timers.remove(0);
      now = Math.max(now, timer.due);
      run(timer.task);
      timers.sort(Comparator.comparingDouble(Timer::due));
    }
    now = end;
    return this;
  }

  public Transcript grant(String lock) {
    return run(() -> claims.get(lock).granted.resolve(true));
  }

  public Transcript takeAway(String lock) {
    return run(() -> claims.get(lock).lost.resolve(null));
  }

  public Transcript fire(Lifecycle.Event event) {
    return run(() -> List.copyOf(listeners).forEach(listener -> listener.accept(event)));
  }

  public Transcript setVisible(boolean shown) {
    visible = shown;
    return fire(Lifecycle.Event.VISIBILITY_CHANGE);
  }

  public Transcript inLobby(LobbyMessage message) {
    Values.ListValue list =
        VALUES.list().add(Wire.VERSION).add(Wire.ANY_VERSION).add(VALUES.bool(true));
    message.write(list, VALUES);
    return deliver("lobby", list);
  }

  /** The next batch from the other end of a session. */
  public Transcript inSession(String session, String term, SessionMessage... messages) {
    Values.ListValue list =
        VALUES.list().add(term).add(batches.merge(session, 1, Integer::sum) - 1);
    List.of(messages).forEach(message -> message.write(list, VALUES));
    return deliver(session, list);
  }

  public Transcript fromWorker(WorkerMessage message) {
    return deliver("worker", message.encode(VALUES));
  }

  private Transcript deliver(String port, Value message) {
    return run(() -> receivers.getOrDefault(port, (lost, none) -> {}).receive(message, null));
  }

  // What comes out.

  /** Checks all that was done since the last check. */
  public void gives(String... expected) {
    assertThat(lines).containsExactly(expected);
    lines.clear();
  }

  /** Passes over a part that another test checks. */
  public void skip() {
    lines.clear();
  }

  public void note(String line) {
    lines.add(line);
  }

  /** A message as its name and its fields' values: {@code Result(1, done)}. */
  private void note(String port, Object message) {
    String text =
        message
            .toString()
            .replaceAll("\\w+=|\\.0\\b|\\[]$|tab-baton:|:db:db|[\\w.]+Exception: ", "")
            .replace(", Source[tab, /], false", "")
            .replace(EPOCH, "E");
    note(port + ": " + text.replaceFirst("\\[(.*)]$", "($1)"));
  }

  // The ports.

  public Platform platform() {
    Clock clock = Partial.of(Clock.class, this::clock);
    return Partial.of(
        Platform.class,
        (method, arguments) ->
            switch (method) {
              case "clock" -> clock;
              case "values" -> VALUES;
              case "locks", "lastingLocks" -> Partial.of(LockManager.class, this::locks);
              case "files" -> Partial.of(FileSystem.class, this::files);
              case "lifecycle" -> Partial.of(Lifecycle.class, this::lifecycle);
              case "channels" ->
                  Partial.of(Channels.class, (broadcast, name) -> channel((String) name[0]));
              case "parent" -> port("page", message -> note("page", WorkerMessage.read(message)));
              case "isPage" -> true;
              case "contextId" -> "tab";
              case "path" -> "/";
              case "randomId" -> "id" + ++ids;
              default ->
                  throw new AssertionError(
                      method, arguments == null ? null : (Throwable) arguments[0]);
            });
  }

  public Worker startWorker() {
    note("start a worker");
    Port port = port("worker", message -> note("worker", WorkerMessage.read(message)));
    return Partial.of(
        Worker.class,
        (method, arguments) -> {
          if (method.equals("terminate")) {
            note("end the worker");
            port.close();
          }
          return port;
        });
  }

  private Object clock(String method, Object[] arguments) {
    if (method.equals("microtask")) {
      return microtasks.add((Runnable) arguments[0]);
    } else if (method.equals("after")) {
      Timer timer = new Timer(now + (Double) arguments[0], (Runnable) arguments[1]);
      timers.add(timer);
      return (Subscription) () -> timers.remove(timer);
    }
    return now;
  }

  @SuppressWarnings("unchecked")
  private Object lifecycle(String method, Object[] arguments) {
    if (method.equals("listen")) {
      listeners.add((Consumer<Lifecycle.Event>) arguments[0]);
      return (Subscription) () -> listeners.remove(arguments[0]);
    }
    if (method.equals("isAnyTabOpen")) {
      return Promise.resolved(true);
    }
    return method.equals("isVisible") ? visible : warnsOfFreezing;
  }

  private Object locks(String method, Object[] arguments) {
    if (method.equals("query")) {
      return Promise.resolved(heldElsewhere);
    } else if (method.equals("doubt")) {
      return null;
    }
    String name = ((String) arguments[0]).replaceAll("tab-baton:|:db:db", "");
    Claim claim = new Claim(new Promise<>(), new Promise<>());
    claims.put(name, claim);
    boolean watches = arguments[1] == LockManager.Mode.SHARED;
    note(
        (arguments[2] == LockManager.Policy.STEAL ? "steal " : watches ? "watch " : "request ")
            + name);
    return Partial.of(
        LockManager.Request.class,
        (asked, none) -> {
          if (asked.equals("release") && claims.remove(name, claim) && !watches) {
            note("release " + name);
          }
          return asked.equals("granted")
              ? claim.granted
              : asked.equals("lost") ? claim.lost : Promise.done();
        });
  }

  private Object files(String method, Object[] arguments) {
    if (!method.equals("open")) {
      return Promise.done();
    }
    note("open " + arguments[0]);
    return Promise.resolved(
        Partial.of(
            SyncFile.class,
            (operation, none) -> {
              note(operation + " " + arguments[0]);
              return null;
            }));
  }

  private Port channel(String name) {
    if (name.equals(TOPIC.lobby())) {
      return port("lobby", message -> note("lobby", LobbyMessage.read(message, 3)));
    }
    String session = name.substring(name.lastIndexOf(':') + 1);
    return port(
        session,
        batch -> SessionMessage.readAll(batch, 2).forEach(message -> note(session, message)));
  }

  private Port port(String name, Consumer<Value> onPost) {
    return Partial.of(
        Port.class,
        (method, arguments) -> {
          switch (method) {
            case "post" -> onPost.accept((Value) arguments[0]);
            case "listen" -> receivers.put(name, (Port.Receiver) arguments[0]);
            default -> receivers.remove(name);
          }
          return null;
        });
  }
}
