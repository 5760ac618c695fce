package dev.tabbaton.internal.memory;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An origin's Web Locks. */
final class MemoryLocks {
  /** Each lock's holders, and then its waiters. */
  private final Map<String, List<Entry>> queues = new LinkedHashMap<>();

  private final class Entry implements LockManager.Request {
    final MemoryContext context;
    final String name;
    final LockManager.Mode mode;
    final Promise<Boolean> granted = new Promise<>();
    final Promise<Void> lost = new Promise<>();
    boolean held;
    boolean released;

    Entry(MemoryContext context, String name, LockManager.Mode mode) {
      this.context = context;
      this.name = name;
      this.mode = mode;
    }

    void tell(Runnable news) {
      context.nextTask(
          () -> {
            if (!released) {
              news.run();
            }
          });
    }

    @Override
    public Promise<Boolean> granted() {
      return granted;
    }

    @Override
    public Promise<Void> lost() {
      return lost;
    }

    @Override
    public long token() {
      return 0;
    }

    @Override
    public Promise<Void> release() {
      released = true;
      List<Entry> queue = queues.get(name);
      if (queue != null && queue.remove(this)) {
        grant(name, queue);
      }
      return context.later(() -> true).toVoid();
    }
  }

  LockManager seenFrom(MemoryContext context) {
    return new LockManager() {
      @Override
      public Request request(String name, Mode mode, Policy policy) {
        Entry entry = new Entry(context, name, mode);
        if (!context.hasEnded()) {
          add(entry, policy);
        }
        return entry;
      }

      @Override
      public Promise<List<Claim>> query() {
        return context.later(
            () -> {
              List<Claim> claims = new ArrayList<>();
              for (Entry each : all()) {
                claims.add(new Claim(each.name, each.mode, each.context.contextId(), each.held));
              }
              return claims;
            });
      }
    };
  }

  private void add(Entry entry, LockManager.Policy policy) {
    List<Entry> queue = queues.computeIfAbsent(entry.name, name -> new ArrayList<>());
    boolean steals = policy == LockManager.Policy.STEAL;
    while (steals && !queue.isEmpty() && queue.get(0).held) {
      Entry robbed = queue.remove(0);
      robbed.tell(() -> robbed.lost.resolve(null));
    }
    queue.add(steals ? 0 : queue.size(), entry);
    grant(entry.name, queue);
    if (policy == LockManager.Policy.IF_AVAILABLE && !entry.held) {
      queue.remove(entry);
      entry.tell(() -> entry.granted.resolve(false));
    }
  }

  private void grant(String name, List<Entry> queue) {
    if (queue.isEmpty()) {
      queues.remove(name);
    }
    for (Entry entry : queue) {
      Entry first = queue.get(0);
      if (entry != first
          && (first.mode == LockManager.Mode.EXCLUSIVE
              || entry.mode == LockManager.Mode.EXCLUSIVE)) {
        return;
      } else if (!entry.held) {
        entry.held = true;
        entry.tell(() -> entry.granted.resolve(true));
      }
    }
  }

  @Nullable MemoryContext holderOf(String name) {
    List<Entry> queue = queues.get(name);
    return queue == null ? null : queue.get(0).context;
  }

  void releaseAll(MemoryContext context) {
    for (Entry entry : all()) {
      if (entry.context == context) {
        entry.release();
      }
    }
  }

  private List<Entry> all() {
    List<Entry> all = new ArrayList<>();
    queues.values().forEach(all::addAll);
    return all;
  }
}
