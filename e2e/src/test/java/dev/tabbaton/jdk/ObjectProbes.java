package dev.tabbaton.jdk;

import static dev.tabbaton.jdk.Probes.all;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Classes, enums, records, exceptions and lambdas, which the compacting passes all rewrite. */
@SuppressWarnings("EnumOrdinal")
final class ObjectProbes {
  enum Colour {
    RED,
    GREEN,
    BLUE
  }

  private record Whole(int small, long large, boolean flag, String text) {}

  private record Fraction(double value) {}

  private static final class Own extends RuntimeException {
    private static final long serialVersionUID = 1;

    Own() {}

    Own(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private ObjectProbes() {}

  static void addTo(Probes p) {
    p.add("instanceof", d -> typesOf(anything(d)));
    p.add("Class.getName", d -> named(d).getClass().getName());
    p.add("Class.getSimpleName", d -> named(d).getClass().getSimpleName());
    p.add("Object.getClass", d -> error(d).getClass() == RuntimeException.class);
    p.add("Objects.equals", 1000, d -> Objects.equals(Items.any(d, true), Items.any(d, true)));
    p.add("Objects.requireNonNull", d -> Objects.requireNonNull(Items.any(d, true)));
    p.add("an enum", d -> describe(colour(d), colour(d)));
    p.add("Enum.valueOf", d -> Colour.valueOf(colour(d).name() + d.textUpTo(1)));
    p.add("a record's equals and hashCode", d -> compare(whole(d), whole(d)));
    p.add("a record's toString", d -> whole(d).toString());
    p.add("a record of a double", 2000, d -> compare(fraction(d), fraction(d)));
    p.add("a record of a double as text", d -> new Fraction(d.between(-8, 8) / 4.0).toString());
    p.add("Throwable", d -> describe(error(d)));
    p.add("Throwable.addSuppressed", ObjectProbes::suppress);
    p.add("Throwable.initCause", ObjectProbes::giveCause);
    p.add("catch and finally", ObjectProbes::raise);
    p.add("lambdas", ObjectProbes::callLambdas);
  }

  private static Object anything(Dice d) {
    Object[] things = {
      null,
      true,
      1,
      1L,
      1.0,
      "",
      new byte[0],
      new int[0],
      new Object[0],
      new Object(),
      Colour.RED,
      List.of(),
      List.of(1),
      Arrays.asList(1, 2),
      Collections.unmodifiableList(new ArrayList<>()),
      new ArrayList<>(),
      new ArrayList<>().subList(0, 0),
      new ArrayDeque<>(),
      Set.of(),
      Map.of(),
      new HashMap<>(),
      new HashMap<>().values(),
      new LinkedHashMap<>(),
      (Runnable) () -> {}
    };
    return things[d.between(0, things.length - 1)];
  }

  private static Object typesOf(Object it) {
    return all(
        all(it instanceof Boolean, it instanceof Number, it instanceof Integer, it instanceof Long),
        all(it instanceof Double, it instanceof String, it instanceof byte[]),
        all(it instanceof List, it instanceof Set, it instanceof Map, it instanceof Runnable));
  }

  private static Object named(Dice d) {
    Object[] things = {
      error(d), new Object(), new Object() {}, "", 1L, Colour.RED, new Fraction(0)
    };
    return things[d.between(0, things.length - 1)];
  }

  private static Colour colour(Dice d) {
    return Colour.values()[d.between(0, 2)];
  }

  private static Object describe(Colour a, Colour b) {
    int chosen =
        switch (a) {
          case BLUE -> 1;
          case RED -> 2;
          case GREEN -> 3;
        };
    return all(chosen, a.name(), a.toString(), a.ordinal(), a.compareTo(b) < 0, a.equals(b));
  }

  private static Whole whole(Dice d) {
    return new Whole(
        d.between(0, 1),
        (long) d.between(0, 1) << 40,
        d.flag(),
        d.flag() ? null : "a" + d.between(0, 1));
  }

  /** TeaVM compares this field with {@code ==}, which is wrong only for NaN and negative zero. */
  private static Fraction fraction(Dice d) {
    double value = d.aDouble();
    return new Fraction(Double.isNaN(value) || value == 0 ? 0 : value);
  }

  /** The JDK does not say what a record's hash code is, but equal records must share it. */
  @SuppressWarnings("EqualsNull")
  private static Object compare(Object a, Object b) {
    return all(a.equals(b), a.equals(b) && a.hashCode() == b.hashCode(), a.equals(null));
  }

  private static Throwable error(Dice d) {
    String message = d.flag() ? d.text() : null;
    Throwable cause = d.flag() ? new IllegalStateException("the cause") : null;
    return switch (d.between(0, 8)) {
      case 0 -> new RuntimeException();
      case 1 -> new RuntimeException(message);
      case 2 -> new RuntimeException(message, cause);
      case 3 -> new IllegalArgumentException(message);
      case 4 -> new IllegalStateException(message);
      case 5 -> new IllegalStateException(message, cause);
      case 6 -> new Own();
      case 7 -> new Own(message, cause);
      // javac writes this one into a switch on an enum.
      default -> new IncompatibleClassChangeError();
    };
  }

  private static Object describe(Throwable error) {
    return all(error.getMessage(), error.getCause(), error.toString());
  }

  /** None is made with a cause of null, which only the JDK would refuse to replace. */
  private static Object giveCause(Dice d) {
    Throwable error = d.flag() ? new RuntimeException(d.text()) : new Own(d.text(), error(d));
    return describe(error.initCause(d.flag() ? error(d) : null));
  }

  private static Object suppress(Dice d) {
    Throwable error = error(d);
    for (int left = d.between(0, 3); left > 0; left--) {
      error.addSuppressed(error(d));
    }
    return error.getSuppressed();
  }

  private static Object raise(Dice d) {
    Throwable error = error(d);
    try {
      try {
        if (error instanceof RuntimeException unchecked) {
          throw unchecked;
        }
        throw (Error) error;
      } catch (Own | IllegalStateException e) {
        return all("inner", e);
      } finally {
        d.note("finally");
      }
    } catch (RuntimeException e) {
      return all("outer", e);
    } catch (IncompatibleClassChangeError e) {
      return "not an exception";
    }
  }

  /** They capture from none to more values than the class that lambdas share has room for. */
  private static Object callLambdas(Dice d) {
    int a = d.anInt();
    long b = d.aLong();
    String c = d.text();
    boolean e = d.flag();
    Runnable runnable = () -> d.note(a);
    Consumer<Object> consumer = d::note;
    LongConsumer longConsumer = value -> d.note(value + a);
    BiConsumer<Object, Object> biConsumer = (x, y) -> d.note(all(x, y, a, b, c, e));
    Supplier<Object> supplier = () -> all(a, b, c, e);
    BooleanSupplier booleanSupplier = () -> e;
    IntSupplier intSupplier = c::length;
    Supplier<Integer> boxing = intSupplier::getAsInt;
    Function<Long, Object> unboxing = Math::abs;
    BiFunction<String, String, Integer> biFunction = String::compareTo;
    Predicate<String> predicate = String::isEmpty;
    for (int i = 0; i < 2; i++) {
      // With a choice of two, TeaVM cannot know which is called, and has to dispatch.
      either(d, runnable, () -> d.note("other")).run();
      either(d, consumer, x -> d.note("other")).accept(c);
      either(d, longConsumer, x -> d.note("other")).accept(b);
      either(d, biConsumer, (x, y) -> d.note("other")).accept(c, i);
    }
    return all(
        either(d, supplier, boxing::get).get(),
        either(d, booleanSupplier, () -> !e).getAsBoolean(),
        either(d, intSupplier, () -> a).getAsInt(),
        either(d, unboxing, x -> x).apply(b),
        either(d, biFunction, (x, y) -> a).apply(c, "b"),
        either(d, predicate, predicate.negate()).test(c));
  }

  private static <T> T either(Dice d, T one, T other) {
    return d.flag() ? one : other;
  }
}
