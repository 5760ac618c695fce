package dev.tabbaton.jdk;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One collection or map that takes every step in a random order, and is stirred between them. The
 * log has each step's outcome and the contents after it.
 */
final class Walk {
  /** A call, named as {@link Uses} names it where it may have to be {@link Forbidden}. */
  record Step<T>(String name, BiFunction<T, Walk, Object> body) {}

  /** The steps for one interface. */
  static final class Steps<T> {
    private final List<Step<T>> all = new ArrayList<>();

    void read(String name, BiFunction<T, Walk, Object> body) {
      all.add(new Step<>(name, body));
    }

    /** A step that may change the subject, and gives a result. */
    void change(String name, BiFunction<T, Walk, Object> body) {
      read(name, (subject, walk) -> walk.attempt(() -> body.apply(subject, walk)));
    }

    /** A step that may change the subject, and gives nothing. */
    void perform(String name, BiConsumer<T, Walk> body) {
      change(
          name,
          (subject, walk) -> {
            body.accept(subject, walk);
            return "done";
          });
    }

    void include(Steps<? super T> inherited) {
      for (Step<? super T> step : inherited.all) {
        all.add(new Step<>(step.name, step.body::apply));
      }
    }

    /** Takes each of these steps on a view, which must then show the change as its source does. */
    <V> void through(String name, BiFunction<T, Walk, V> viewOf, Steps<? super V> steps) {
      for (Step<? super V> step : steps.all) {
        all.add(
            new Step<>(
                name + "." + step.name,
                (subject, walk) -> {
                  V view = viewOf.apply(subject, walk);
                  return walk.show(step.body.apply(view, walk)) + " in " + walk.show(view);
                }));
      }
    }
  }

  /** What the JDK promises of a class. */
  enum Trait {
    ORDERED,
    TAKES_NULL,
    FIXED_SIZE
  }

  final Dice dice;
  private final List<Trait> traits;

  private Walk(Dice dice, List<Trait> traits) {
    this.dice = dice;
    this.traits = traits;
  }

  /** Adds a probe with the allowed steps, and one for each forbidden step. */
  static <T> void add(
      Probes probes,
      String name,
      Function<Dice, T> make,
      BiConsumer<? super T, Walk> stir,
      Steps<T> steps,
      Trait... promised) {
    List<Trait> traits = List.of(promised);
    int rounds = traits.contains(Trait.FIXED_SIZE) ? 6 : 30;
    List<Step<T>> allowed = new ArrayList<>();
    for (Step<T> step : steps.all) {
      String use = name + "." + step.name;
      if (Forbidden.ADVICE.containsKey(use)) {
        probes.add(use, d -> new Walk(d, traits).take(make.apply(d), stir, List.of(step, step)));
      } else {
        allowed.add(step);
      }
    }
    probes.add(name, rounds, d -> new Walk(d, traits).take(make.apply(d), stir, allowed));
  }

  boolean isOrdered() {
    return traits.contains(Trait.ORDERED);
  }

  Object item() {
    return Items.any(dice, traits.contains(Trait.TAKES_NULL));
  }

  /** Picks by value alone, so that the order in which it is asked does not matter. */
  Predicate<Object> someItems() {
    int salt = dice.between(0, 99);
    int oneIn = dice.between(1, 5);
    return item -> (Show.of(item).hashCode() + salt) % oneIn == 0;
  }

  /**
   * TeaVM's lists of a fixed size leave their bounds to an array, which the bundle does not check.
   */
  int index(int size) {
    return traits.contains(Trait.FIXED_SIZE) && size > 0
        ? dice.between(0, size - 1)
        : dice.index(size);
  }

  /**
   * The JDK refuses even a change that would do nothing to a collection of a fixed size, and TeaVM
   * allows some of those. So for these only the contents afterwards are compared.
   */
  private Object attempt(Supplier<Object> change) {
    if (!traits.contains(Trait.FIXED_SIZE)) {
      return change.get();
    }
    try {
      var unused = change.get();
    } catch (UnsupportedOperationException | IndexOutOfBoundsException refused) {
      // The log has the contents next.
    }
    return "tried";
  }

  private String show(Object value) {
    return isOrdered() ? Show.of(value) : Show.sorted(value);
  }

  private <T> Object take(T subject, BiConsumer<? super T, Walk> stir, List<Step<T>> steps) {
    // Some walks stay nearly empty, and others outgrow their first arrays.
    int stirs = traits.contains(Trait.FIXED_SIZE) ? 1 : 2 << dice.below(4);
    List<Step<T>> left = new ArrayList<>(steps);
    while (!left.isEmpty()) {
      for (int i = dice.below(stirs); i > 0; i--) {
        stir.accept(subject, this);
      }
      Step<T> step = left.remove(dice.below(left.size()));
      dice.note("| " + show(subject) + " " + step.name);
      dice.note("gave " + Show.outcome(() -> show(step.body.apply(subject, this))));
      dice.note("leaving " + show(subject) + " |");
    }
    return "the end";
  }
}
