package dev.tabbaton.emulator;

import static java.util.Objects.requireNonNull;

import dev.tabbaton.emulator.model.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A failing run, made as small as it can be.
 *
 * @param faultsAtFirst how many faults struck before any was left out
 * @param repeats whether the seed failed again when it was rerun
 */
public record Failure(Run run, int faultsAtFirst, boolean repeats) {
  /** A trace of up to this many lines is printed whole. */
  private static final int WHOLE = 100;

  /** How many of a longer trace's last events are printed. */
  private static final int LINES = 40;

  public Throwable error() {
    return requireNonNull(run.error());
  }

  /** The seed, the error, the faults that matter and the end of the trace. */
  public String describe() {
    StringBuilder text = new StringBuilder(headline()).append('\n').append(message()).append('\n');
    if (!repeats) {
      return text
          + "\nThe same seed passed when it was run again. The test keeps state between runs, or"
          + " takes time, randomness or an iteration order from outside the emulator.\n";
    }
    if (faultsAtFirst > 0) {
      text.append("\nIt takes ").append(run.faults().size()).append(" of the seed's ");
      text.append(faultsAtFirst).append(faultsAtFirst == 1 ? " fault: " : " faults: ");
      text.append(run.faults()).append('\n');
    }
    return text.append('\n').append(shortTrace()).toString();
  }

  /** Writes the whole trace as a web page with one lane for each tab, and returns {@code file}. */
  public Path writeTimeline(Path file) {
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      return Files.writeString(file, Timeline.render(headline(), message(), run.trace()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String headline() {
    return "Seed " + run.seed() + " fails in the " + run.profile().label() + " profile.";
  }

  private String message() {
    return (error() instanceof AssertionError ? "" + error().getMessage() : "" + error()).strip();
  }

  /**
   * A short trace whole; of a long one, every fault and the last events but messages and writes.
   */
  private String shortTrace() {
    List<Trace.Entry> entries = new ArrayList<>(run.trace());
    if (entries.size() <= WHOLE) {
      return entries.stream().map(entry -> entry + "\n").collect(Collectors.joining());
    }
    entries.removeIf(e -> e.kind() == Trace.Kind.MESSAGE || e.kind() == Trace.Kind.IO);
    StringBuilder text = new StringBuilder();
    int leftOut = 0;
    for (int i = 0; i < entries.size(); i++) {
      if (i < entries.size() - LINES && entries.get(i).kind() != Trace.Kind.FAULT) {
        leftOut++;
        continue;
      }
      if (leftOut > 0) {
        text.append(" ".repeat(14)).append("(").append(leftOut).append(" more)\n");
        leftOut = 0;
      }
      text.append(entries.get(i)).append('\n');
    }
    text.append("\nThis is part of ").append(run.trace().size()).append(" events. ");
    if (entries.size() < run.trace().size()) {
      text.append("All messages and writes (").append(run.trace().size() - entries.size());
      text.append(") are left out. ");
    }
    return text.append("The timeline has the rest.\n").toString();
  }
}
