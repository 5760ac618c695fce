package dev.tabbaton.emulator.internal;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Lane;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One context's request to open or delete a database, and then its connection. */
public final class IdbConnection {
  public final IdbDatabase database;
  final Context context;
  final Lane tasks;

  /** It takes no new transaction, and is gone once its last one has finished. */
  boolean closing;

  private final BiConsumer<String, @Nullable Object[]> listener;

  /** {@code listener} hears each event's name and details, in a task of {@code tasks}. */
  public IdbConnection(
      IdbDatabase database,
      Context context,
      Lane tasks,
      BiConsumer<String, @Nullable Object[]> listener) {
    this.database = database;
    this.context = context;
    this.tasks = tasks;
    this.listener = listener;
  }

  void tell(String event, @Nullable Object... details) {
    tasks.post(() -> listener.accept(event, details));
  }
}
