package dev.tabbaton.emulator;

import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One finished run of a scenario.
 *
 * @param error why it failed, or null if it passed
 * @param trace empty unless it was traced
 * @param counters how often each rare path was reached
 */
public record Run(
    long seed,
    Profile profile,
    @Nullable Throwable error,
    List<Fault> faults,
    List<Trace.Entry> trace,
    Map<String, Long> counters) {}
