package dev.tabbaton.emulator;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Endpoint;
import dev.tabbaton.emulator.model.Lane;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A page's handle on a dedicated worker. */
final class EmulatedWorker implements Worker {
  private final Context context;
  private final Port port;
  private final Lane errors;
  private final List<Consumer<String>> listeners = new ArrayList<>();

  /** With no script, it fails as one whose script is missing. */
  EmulatedWorker(EmulatedPlatform page, @Nullable Consumer<Platform> script) {
    context = page.context.startWorker();
    errors = page.context.newLane();
    Endpoint line = Endpoint.line(page.context, context);
    port = new EmulatedPort(page, line, () -> {});
    EmulatedPlatform inside = new EmulatedPlatform(page.origin, context, line.peer());
    double loadTime = 1 + context.world().random().nextDouble(20);
    context.newLane().post(loadTime, () -> load(script, inside));
  }

  private void load(@Nullable Consumer<Platform> script, Platform inside) {
    if (script == null) {
      fail("The worker's script did not load.");
      context.kill();
      return;
    }
    try {
      script.accept(inside);
    } catch (RuntimeException e) {
      fail("Uncaught " + e);
    }
  }

  private void fail(String message) {
    context.world().trace().add(context, Trace.Kind.ERROR, message);
    errors.post(() -> List.copyOf(listeners).forEach(listener -> listener.accept(message)));
  }

  @Override
  public Port port() {
    return port;
  }

  @Override
  public void onError(Consumer<String> listener) {
    listeners.add(listener);
  }

  @Override
  public void terminate() {
    listeners.clear();
    port.close();
    context.terminate();
  }
}
