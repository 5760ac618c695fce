package dev.tabbaton.jdk;

import java.util.Map;

/**
 * Where TeaVM is known to differ from the JDK, and what shipped code does instead. Each has a probe
 * of the same name, whose logs must differ, so an upgrade that mends one shows here.
 */
final class Forbidden {
  static final Map<String, String> ADVICE =
      Map.ofEntries(
          Map.entry("ArrayDeque.iterator().remove()", "It skips items. Use Queues.removeIf."),
          Map.entry("ArrayDeque.removeIf(Predicate)", "It skips items. Use Queues.removeIf."),
          Map.entry("ArrayDeque.removeAll(Collection)", "It skips items. Use Queues.removeIf."),
          Map.entry("ArrayDeque.retainAll(Collection)", "It skips items. Use Queues.removeIf."));

  private Forbidden() {}
}
