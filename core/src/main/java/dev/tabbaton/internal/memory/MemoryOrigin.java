package dev.tabbaton.internal.memory;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An origin that lives in one process: one page, its workers, and all that they store. */
public final class MemoryOrigin {
  final Platform host;
  final Clock clock;
  final MemoryLocks locks = new MemoryLocks();
  final MemoryFiles files = new MemoryFiles();
  final MemoryRecords records = new MemoryRecords();
  final MemoryStores stores = new MemoryStores();
  final List<MemoryPort> broadcasts = new ArrayList<>();
  final List<MemoryContext> contexts = new ArrayList<>();
  private final MemoryContext page;

  /** Of {@code host} it uses only the values, the randomness and the console. */
  public MemoryOrigin(Platform host, Clock clock) {
    this.host = host;
    this.clock = clock;
    page = new MemoryContext(this, true);
  }

  public Platform page() {
    return page;
  }

  /** Starts a worker of the page, in which {@code script} runs. */
  public Worker start(Consumer<Platform> script) {
    MemoryContext worker = new MemoryContext(this, false);
    MemoryPort outside = new MemoryPort(page, null);
    worker.parent = new MemoryPort(worker, null);
    outside.entangle(worker.parent);
    script.accept(worker);
    return new Worker() {
      @Override
      public Port port() {
        return outside;
      }

      @Override
      public void onError(Consumer<String> listener) {}

      @Override
      public void terminate() {
        outside.close();
        worker.end();
      }
    };
  }

  /** Ends the worker that has a database's files, with no word to anybody. */
  public void crashOwner(String database) {
    Topic topic = Topic.database(database);
    MemoryContext owner = locks.holderOf(topic.filesLock());
    if (owner == null || owner == page) {
      throw new BatonException(
          BatonException.Code.MISUSE,
          "The " + topic.label() + " has no owner to crash. Open it, and await its ready first.");
    }
    owner.end();
  }

  /** Ends the page and its workers, and so every timer. */
  public void end() {
    new ArrayList<>(contexts).forEach(MemoryContext::end);
  }
}
