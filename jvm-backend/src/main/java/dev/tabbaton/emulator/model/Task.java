package dev.tabbaton.emulator.model;

import org.jspecify.annotations.Nullable;

/** Something that will run: in a context, or in the browser itself. Without a lane, a timer. */
final class Task implements Comparable<Task> {
  final @Nullable Context context;
  final @Nullable Lane lane;
  @Nullable Runnable body;
  double due;
  long order;

  /** A hidden page's timer that has waited for its tick. */
  boolean ticked;

  Task(@Nullable Context context, @Nullable Lane lane, Runnable body, double due) {
    this.context = context;
    this.lane = lane;
    this.body = body;
    this.due = due;
  }

  @Override
  public int compareTo(Task other) {
    return due != other.due ? Double.compare(due, other.due) : Long.compare(order, other.order);
  }
}
