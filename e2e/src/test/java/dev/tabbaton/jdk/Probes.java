package dev.tabbaton.jdk;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.teavm.jso.JSExport;

/**
 * Calls to the JDK that run on the JVM and in the minified bundle, and must give the same log.
 *
 * <p>To allow shipped code one more method, add a line that calls it with inputs from the {@link
 * Dice} and gives all that it returned or changed. A collection's method is a step in {@link
 * CollectionProbes} or {@link MapProbes}. If the logs then differ, put it in {@link Forbidden}.
 *
 * <p>The bundle has no checks of null, array bounds, casts or division by zero, so a probe gives no
 * input that needs one. The JVM's own checks find shipped code that does.
 */
public final class Probes {
  private static final int ROUNDS = 300;

  private record Probe(String name, int rounds, Function<Dice, Object> body) {}

  private final List<Probe> all = new ArrayList<>();

  private Probes() {
    TextProbes.addTo(this);
    NumberProbes.addTo(this);
    ByteProbes.addTo(this);
    ObjectProbes.addTo(this);
    CollectionProbes.addTo(this);
    MapProbes.addTo(this);
  }

  void add(String name, Function<Dice, Object> body) {
    add(name, ROUNDS, body);
  }

  void add(String name, int rounds, Function<Dice, Object> body) {
    all.add(new Probe(name, rounds, body));
  }

  /**
   * Runs the forbidden probes, or the others. Each round is a line: the probe's name, a tab, its
   * inputs and its outcome.
   */
  @JSExport
  public static String log(int seed, boolean forbidden) {
    StringBuilder log = new StringBuilder();
    for (Probe probe : new Probes().all) {
      if (Forbidden.ADVICE.containsKey(probe.name) == forbidden) {
        Dice dice = new Dice(seed);
        for (int round = 0; round < probe.rounds; round++) {
          String outcome = Show.outcome(() -> Show.of(probe.body.apply(dice)));
          log.append(probe.name + "\t" + dice.takeLog() + "gave " + outcome + "\n");
        }
      }
    }
    return log.toString();
  }

  /** Several results as one. */
  static Object[] all(Object... results) {
    return results;
  }
}
