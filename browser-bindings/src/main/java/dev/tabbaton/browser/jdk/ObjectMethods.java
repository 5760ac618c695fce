package dev.tabbaton.browser.jdk;

import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;

/** Methods that TeaVM writes with a builder, by reflection, or in 64-bit arithmetic. */
public final class ObjectMethods {
  private ObjectMethods() {}

  @Replaces(Throwable.class)
  public static String toString(Throwable error) {
    String message = error.getMessage();
    return error.getClass().getName() + (message == null ? "" : ": " + message);
  }

  @Replaces(Double.class)
  public static boolean equals(Double number, @Nullable Object other) {
    return other instanceof Double that && isSame(number, that);
  }

  @Replaces(Double.class)
  @JSBody(
      params = "value",
      script =
          """
          var halves = new Int32Array(Float64Array.of(value === value ? value : NaN).buffer);
          return halves[0] ^ halves[1];
          """)
  public static native int hashCode(double value);

  @JSBody(
      params = {"a", "b"},
      script = "return Object.is(a, b);")
  private static native boolean isSame(double a, double b);

  /** An enum's {@code valueOf} calls this, so that no class has to list its constants. */
  public static Enum<?> named(Enum<?>[] constants, String name) {
    for (Enum<?> constant : constants) {
      if (constant.name().equals(name)) {
        return constant;
      }
    }
    throw new IllegalArgumentException("No enum constant " + name);
  }
}
