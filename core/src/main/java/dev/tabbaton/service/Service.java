package dev.tabbaton.service;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.client.Client;
import dev.tabbaton.internal.client.ClientConnection;
import dev.tabbaton.internal.client.Delivery;
import dev.tabbaton.internal.client.Protocol;
import dev.tabbaton.internal.ownership.Setup;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls the one worker that serves a name for all tabs. A request is [method, arguments]. */
public final class Service extends ClientConnection {
  private final Platform platform;
  private final Client client;
  private final Wait usual;
  private final Listeners<Value> events = new Listeners<>();
  private final Set<String> idempotent = new HashSet<>();

  private Service(Platform platform, String name, ServiceOptions options) {
    this.platform = platform;
    usual = Wait.upTo(options.timeout());
    Setup setup =
        new Setup(
            Topic.service(name),
            options.version(),
            options.workers(),
            platform.values().nothing(),
            options.timeout());
    client = new Client(platform, setup, new ServiceProtocol());
  }

  /** Returns at once. Calls wait for an owner. */
  public static Service connect(Platform platform, String name, ServiceOptions options) {
    Service service = new Service(platform, name, options);
    service.client.start();
    return service;
  }

  /** Takes what {@link Values#of} takes, and gives what {@link Value#toJava} gives. */
  public Promise<@Nullable Object> call(String method, @Nullable Object... arguments) {
    Value list;
    try {
      list = platform.values().of(Arrays.asList(arguments));
    } catch (PlatformException e) {
      return badArgument(method, e);
    }
    return call(method, list, usual).map(Value::toJava);
  }

  /** Calls with a list of arguments as they are now. */
  public Promise<Value> call(String method, Value arguments, Wait wait) {
    Values values = platform.values();
    Value request;
    try {
      request = values.list().add(method).add(values.snapshot(arguments));
    } catch (PlatformException e) {
      return badArgument(method, e);
    }
    return client.call(request, wait, Delivery.IN_ORDER);
  }

  /** Hears the owner's events of this name, while this tab is connected. */
  public Subscription on(String event, Consumer<Value> listener) {
    return events.add(
        entry -> {
          if (entry.at(0).asString().equals(event)) {
            listener.accept(entry.at(1));
          }
        });
  }

  private static <T extends @Nullable Object> Promise<T> badArgument(
      String method, PlatformException cause) {
    return Promise.rejected(uncloneable("An argument of " + method, cause).with(Applied.NO));
  }

  static BatonException uncloneable(String what, PlatformException cause) {
    return new BatonException(
        Code.MISUSE, what + " cannot be sent between tabs: " + cause.getMessage());
  }

  /**
   * @hidden It is for its superclass.
   */
  @Override
  protected Client client() {
    return client;
  }

  private final class ServiceProtocol implements Protocol {
    @Override
    public Value greeting() {
      return platform.values().nothing();
    }

    @Override
    public Promise<Void> welcomed(Value methods) {
      idempotent.clear();
      for (int i = 0; i < methods.size(); i++) {
        idempotent.add(methods.at(i).asString());
      }
      return Promise.done();
    }

    @Override
    public void disconnected(BatonException why) {}

    @Override
    public boolean mayResend(Value request) {
      return idempotent.contains(request.at(0).asString());
    }

    @Override
    public void event(Value event) {
      events.emit(event, platform::report);
    }

    @Override
    public String hintForTimeout() {
      return "For a slow method, pass a longer timeout.";
    }
  }
}
