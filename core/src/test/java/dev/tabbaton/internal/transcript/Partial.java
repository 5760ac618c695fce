package dev.tabbaton.internal.transcript;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.BiFunction;

/** Implements only the methods of an interface that a test needs. */
public final class Partial {
  private Partial() {}

  /** {@code methods} takes a name and the arguments. Where it gives null, a default method runs. */
  public static <T> T of(Class<T> type, BiFunction<String, Object[], Object> methods) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          Object result = methods.apply(method.getName(), arguments);
          return result == null && method.isDefault()
              ? InvocationHandler.invokeDefault(proxy, method, arguments)
              : result;
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
