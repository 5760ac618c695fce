package dev.tabbaton.emulator.model;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What happened, in order. The same seed gives the same trace. */
public final class Trace {
  /** What an entry is about. */
  public enum Kind {
    FAULT,
    NOTE,
    ERROR,
    LIFE,
    LOCK,
    FILE,
    IO,
    MESSAGE,
    STORAGE,
    NETWORK
  }

  /** {@code tab} and {@code who} are "browser" for what no context did. */
  public record Entry(double time, String tab, String who, Kind kind, String text) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%9.1f ms  %-15s %s", time, who, text);
    }
  }

  /** Older entries are dropped beyond this many, so that a long run fits in memory. */
  private static final int LIMIT = 200_000;

  private final Scheduler scheduler;
  private final ArrayDeque<Entry> entries = new ArrayDeque<>();

  /** What each context has read since it last did anything else. */
  private final Map<Context, Set<String>> reads = new HashMap<>();

  private boolean on = true;

  Trace(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  public boolean isOn() {
    return on;
  }

  /** Tracing changes nothing but speed. */
  public void setOn(boolean value) {
    on = value;
  }

  public void add(@Nullable Context context, Kind kind, String text) {
    if (on) {
      reads.remove(context);
      if (entries.size() == LIMIT) {
        entries.remove();
      }
      String tab = context == null ? "browser" : context.tab().toString();
      entries.add(
          new Entry(scheduler.now(), tab, context == null ? tab : context.toString(), kind, text));
    }
  }

  public void add(@Nullable Context context, Kind kind, Supplier<String> text) {
    if (on) {
      add(context, kind, text.get());
    }
  }

  /**
   * Leaves out a read that tells nothing new, so that a page that polls does not fill the trace.
   */
  public void addRead(Context context, Supplier<String> text) {
    if (on) {
      String line = text.get();
      Set<String> known = reads.computeIfAbsent(context, key -> new HashSet<>());
      if (known.add(line)) {
        add(context, Kind.STORAGE, line);
        reads.put(context, known);
      }
    }
  }

  public List<Entry> entries() {
    return List.copyOf(entries);
  }

  /** The nearest callers outside the emulator, for leak reports. Empty while tracing is off. */
  String callers() {
    if (!on) {
      return "";
    }
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(40)
                    .takeWhile(frame -> !frame.getClassName().endsWith("SimulateExtension"))
                    .filter(frame -> !isPlumbing(frame.getClassName()))
                    .limit(4)
                    .map(frame -> "\n      at " + frame.toStackTraceElement())
                    .collect(Collectors.joining()));
  }

  private static boolean isPlumbing(String className) {
    return className.startsWith("dev.tabbaton.emulator.model.")
        || className.startsWith("dev.tabbaton.emulator.Emulated")
        || className.equals("dev.tabbaton.emulator.Origin")
        || className.startsWith("dev.tabbaton.async.")
        || className.startsWith("java.")
        || className.startsWith("jdk.");
  }

  @Override
  public String toString() {
    return entries.stream().map(Entry::toString).collect(Collectors.joining("\n"));
  }
}
