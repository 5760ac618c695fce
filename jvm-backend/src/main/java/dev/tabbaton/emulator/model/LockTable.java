package dev.tabbaton.emulator.model;

import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The Web Locks manager. Requests reach it in call order, and its answers race with messages. */
public final class LockTable {
  /** What a claim's context hears, each in a task of its own. */
  public enum Answer {
    GRANTED,
    UNAVAILABLE,
    STOLEN
  }

  /** A place in a queue, and then the hold. */
  public final class Claim {
    private final Context context;
    private final Key key;
    private final String name;
    private final Mode mode;
    private final Consumer<Answer> listener;
    private final String callers = world.trace().callers();
    private boolean held;
    private boolean released;

    private Claim(Context context, Key key, Mode mode, Consumer<Answer> listener) {
      this.context = context;
      this.key = key;
      this.name = key.name;
      this.mode = mode;
      this.listener = listener;
    }

    public Context context() {
      return context;
    }

    public String name() {
      return name;
    }

    public Mode mode() {
      return mode;
    }

    public boolean isHeld() {
      return held;
    }

    /** The code that asked for it, as lines of a stack trace. */
    public String callers() {
      return callers;
    }

    /** Withdraws or releases. No answer comes afterwards. {@code done} runs in a later task. */
    public void release(Runnable done) {
      released = true;
      lane.post(
          () -> {
            remove(this, held ? "releases" : "stops waiting for");
            context.lockLane.post(done);
          });
    }

    /** A release from {@code pagehide} counts at once, as it was measured to. */
    private boolean isCachedHold() {
      return held && !released && context.tab().isCached() && world.profile() != Profile.WEBKIT;
    }

    private void answer(Answer answer) {
      context.lockLane.post(
          () -> {
            if (!released
                && (answer != Answer.GRANTED || world.reach(Point.GRANT, context, name, null))) {
              listener.accept(answer);
            }
          });
    }

    private void log(String verb) {
      world
          .trace()
          .add(
              context,
              Trace.Kind.LOCK,
              () -> verb + (mode == Mode.SHARED ? " shared" : "") + " lock \"" + name + "\"");
    }
  }

  /** A claim as it was when asked about. */
  public record Snapshot(String name, Mode mode, String client, boolean held) {}

  /** Each time that Chromium clears site data, it begins a new generation of locks. */
  private record Key(int generation, String name) {}

  private final World world;
  private final Lane lane;

  /** Each lock's holders, followed by its waiters. */
  private final Map<Key, List<Claim>> queues = new LinkedHashMap<>();

  /** Locks whose queue does not move until its first waiter leaves. */
  private final Set<Key> stalled = new HashSet<>();

  /** The generation that each context first used, and stays with. */
  private final Map<Context, Integer> generations = new HashMap<>();

  private int generation;

  LockTable(World world, Lane lane) {
    this.world = world;
    this.lane = lane;
  }

  /** The generation of locks that a new context gets. */
  public int generation() {
    return generation;
  }

  /**
   * That of the context's own {@code navigator.locks}, which this call fixes if it is the first.
   */
  public int generationOf(Context context) {
    return generations.computeIfAbsent(context, first -> generation);
  }

  void storageCleared() {
    generation += world.profile() == Profile.CHROMIUM ? 1 : 0;
  }

  /** The caller has checked the arguments. */
  public Claim request(
      Context context,
      int among,
      String name,
      Mode mode,
      Policy policy,
      Consumer<Answer> listener) {
    Claim claim = new Claim(context, new Key(among, name), mode, listener);
    if (context.stopIfDead()) {
      context.onceActivated(
          () -> {
            if (!claim.released) {
              lane.post(() -> admit(claim, policy));
            }
          });
    }
    return claim;
  }

  /** {@code locks.query()}. As in Chromium, it evicts cached holders. */
  public void query(Context context, int among, Consumer<List<Snapshot>> onResult) {
    Runnable look =
        () -> {
          claims().stream()
              .filter(c -> c.key.generation == among && c.isCachedHold())
              .forEach(c -> c.context.tab().evict());
          List<Snapshot> all =
              claims().stream()
                  .filter(c -> c.key.generation == among)
                  .map(c -> new Snapshot(c.name, c.mode, c.context.id(), c.held))
                  .toList();
          context.lockLane.post(() -> onResult.accept(all));
        };
    context.onceActivated(() -> lane.post(look));
  }

  /** Every claim, each lock's in queue order. Looking changes nothing. */
  public List<Claim> claims() {
    return queues.values().stream().flatMap(List::stream).toList();
  }

  /** Stops granting this lock until its first waiter withdraws, as Chromium can. */
  public void stall(String name) {
    stall(new Key(generation, name));
  }

  private void stall(Key key) {
    String name = key.name;
    if (queues.getOrDefault(key, List.of()).stream().anyMatch(claim -> !claim.held)) {
      world.trace().add(null, Trace.Kind.FAULT, "the queue of lock \"" + name + "\" stalls");
      world.count("a lock queue stalls");
      stalled.add(key);
    }
  }

  public void unstall(String name) {
    for (int i = 0; i <= generation; i++) {
      Key key = new Key(i, name);
      if (stalled.remove(key)) {
        world.trace().add(null, Trace.Kind.FAULT, "the queue of lock \"" + name + "\" moves again");
        grant(key, queues.getOrDefault(key, List.of()));
      }
    }
  }

  public boolean isStalled(String name) {
    return stalled.contains(new Key(generation, name));
  }

  boolean isUsedBy(BrowserTab tab) {
    return claims().stream().anyMatch(claim -> claim.context.tab() == tab);
  }

  /** WebKit takes a cached page's own locks away, and leaves those of its workers. */
  void cached(Context page) {
    if (world.profile() == Profile.WEBKIT) {
      lane.post(
          () -> {
            for (Claim claim : claims()) {
              if (claim.context == page && claim.held && page.tab().isCached()) {
                remove(claim, "is cached, which frees");
                claim.answer(Answer.STOLEN);
              }
            }
          });
    }
  }

  void drop(Context context) {
    generations.remove(context);
    lane.post(
        () -> {
          for (Claim claim : claims()) {
            if (claim.context == context) {
              remove(claim, claim.held ? "is gone, which frees" : null);
            }
          }
        });
  }

  private void admit(Claim claim, Policy policy) {
    if (!claim.context.isAlive()) {
      return;
    }
    List<Claim> queue = queues.computeIfAbsent(claim.key, key -> new ArrayList<>());
    for (Claim other : queue) {
      if (other.isCachedHold() && conflict(claim, other)) {
        if (world.profile() == Profile.CHROMIUM) {
          stall(claim.key);
        }
        other.context.tab().evict();
      }
    }
    if (policy == Policy.STEAL) {
      while (!queue.isEmpty() && queue.get(0).held) {
        Claim victim = queue.remove(0);
        victim.log("is robbed of");
        victim.answer(Answer.STOLEN);
      }
      stalled.remove(claim.key);
      queue.add(0, claim);
    } else if (policy == Policy.IF_AVAILABLE
        && queue.stream().anyMatch(other -> !other.held || conflict(claim, other))) {
      claim.log("finds taken the");
      claim.answer(Answer.UNAVAILABLE);
      return;
    } else {
      queue.add(claim);
    }
    if (queue.get(0) == claim || queue.get(queue.size() - 2).held) {
      grant(claim.key, queue);
    }
    if (!claim.held) {
      claim.log("waits for");
    }
  }

  private void remove(Claim claim, @Nullable String verb) {
    List<Claim> queue = queues.get(claim.key);
    int at = queue == null ? -1 : queue.indexOf(claim);
    if (queue == null || at < 0) {
      return;
    }
    if (!claim.held && (at == 0 || queue.get(at - 1).held)) {
      stalled.remove(claim.key);
    }
    queue.remove(at);
    if (verb != null) {
      claim.log(verb);
    }
    if (queue.isEmpty()) {
      queues.remove(claim.key);
    } else if (world.profile() != Profile.CHROMIUM || !queue.get(0).held) {
      // Against the specification, Chromium grants nothing while any holder is left.
      grant(claim.key, queue);
    }
  }

  private void grant(Key key, List<Claim> queue) {
    for (int i = 0; i < queue.size() && !stalled.contains(key); i++) {
      Claim claim = queue.get(i);
      if (i > 0 && conflict(claim, queue.get(0))) {
        return;
      }
      if (!claim.held) {
        claim.held = true;
        claim.log("is granted");
        claim.answer(Answer.GRANTED);
      }
    }
  }

  private static boolean conflict(Claim one, Claim other) {
    return one.mode == Mode.EXCLUSIVE || other.mode == Mode.EXCLUSIVE;
  }
}
