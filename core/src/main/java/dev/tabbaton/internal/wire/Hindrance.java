package dev.tabbaton.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * The work that keeps other calls waiting, for their timeouts to name.
 *
 * @param what such as "a transaction"
 * @param whose null for the owner's own work
 * @param since on {@code Clock.now} of the context that words it
 * @param sql an excerpt of its latest statement, without the parameters
 */
public record Hindrance(String what, @Nullable Source whose, double since, @Nullable String sql) {
  public String describe(Source reader, double now) {
    return "In the way for "
        + (int) (now - since)
        + " ms: "
        + what
        + (whose == null
            ? ""
            : whose.context().equals(reader.context())
                ? " of this tab"
                : " of another tab"
                    + (whose.path().isEmpty() ? "" : ", connected from " + whose.path()))
        + (sql == null ? "." : " (" + sql + ").");
  }
}
