package dev.tabbaton.emulator.model;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A task source. Its tasks run in order; tasks of different lanes run in any order. */
public final class Lane {
  final @Nullable Context context;
  final ArrayDeque<Task> tasks = new ArrayDeque<>(2);
  private final Scheduler scheduler;

  Lane(Scheduler scheduler, @Nullable Context context) {
    this.scheduler = scheduler;
    this.context = context;
  }

  /** Queues a task, which runs after a delay that the seed picks. */
  public void post(Runnable body) {
    post(scheduler.latency(), body);
  }

  public void post(double delay, Runnable body) {
    Task task = new Task(context, this, body, scheduler.now() + delay);
    tasks.add(task);
    if (tasks.size() == 1) {
      scheduler.enqueue(task);
    }
  }
}
