package dev.tabbaton.emulator.junit;

import dev.tabbaton.emulator.Failure;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Run;
import dev.tabbaton.emulator.Simulator;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** Replaces JUnit's one call of a test with one call for each seed. */
final class SimulateExtension implements ParameterResolver, InvocationInterceptor {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Origin.class
        && parameter.getDeclaringExecutable().equals(context.getTestMethod().orElse(null));
  }

  /** Each run puts its own origin in this place. */
  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
    Method method = call.getExecutable();
    Simulate settings = AnnotationSupport.findAnnotation(method, Simulate.class).orElseThrow();
    Optional<Long> only = context.getConfigurationParameter("simulate.seed", Long::valueOf);
    int seeds =
        context
            .getConfigurationParameter("simulate.seeds", Integer::valueOf)
            .orElse(settings.seeds());
    int position = List.of(method.getParameterTypes()).indexOf(Origin.class);
    if (position < 0 || seeds < 1) {
      throw new ExtensionConfigurationException(
          "@Simulate needs at least one seed, and a parameter of type Origin.");
    }
    Simulator simulator =
        new Simulator(origin -> invoke(call, position, origin), settings.profiles());
    boolean anyRan = false;
    for (int i = 0; i < (only.isPresent() ? 1 : seeds); i++) {
      Run run = simulator.run(only.orElse(settings.from()) + i);
      if (run.error() != null && !(run.error() instanceof TestAbortedException)) {
        throw report(simulator.explain(run), context);
      }
      anyRan |= run.error() == null;
    }
    if (!anyRan) {
      throw new TestAbortedException("An assumption failed on every seed.");
    }
  }

  private static void invoke(ReflectiveInvocationContext<Method> call, int position, Origin origin)
      throws Exception {
    Object[] arguments = call.getArguments().toArray();
    arguments[position] = origin;
    call.getExecutable().setAccessible(true);
    try {
      call.getExecutable().invoke(call.getTarget().orElseThrow(), arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  private static AssertionError report(Failure failure, ExtensionContext context) {
    Class<?> type = context.getRequiredTestClass();
    String className = type.getName().substring(type.getName().lastIndexOf('.') + 1);
    String method = context.getRequiredTestMethod().getName();
    long seed = failure.run().seed();
    Path folder =
        Path.of(context.getConfigurationParameter("simulate.reports").orElse("target/simulation"));
    Path page =
        failure.writeTimeline(folder.resolve(className + "-" + method + "-" + seed + ".html"));
    return new AssertionError(
        failure.describe()
            + ("\nReplay:   mvn test -Dtest='" + className + "#" + method + "'")
            + (" -Dsimulate.seed=" + seed)
            + ("\nTimeline: " + page.toAbsolutePath().toUri()),
        failure.error());
  }
}
