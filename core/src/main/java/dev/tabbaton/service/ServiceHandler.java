package dev.tabbaton.service;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.Handler;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.wire.Errors;
import dev.tabbaton.internal.wire.Hindrance;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a service's methods one at a time. */
final class ServiceHandler implements Handler, ServiceDefinition.Context {
  /** Short tasks let Chromium stop the worker when its page freezes. */
  private static final double SLICE = 10;

  private final Platform platform;
  private final Values values;
  private final OwnerContext owner;
  private final List<String> idempotent;
  private final Map<String, OwnedFile> files;
  private ServiceDefinition.Api api = name -> null;
  private @Nullable Promise<Void> closing;

  /** The method that has not settled yet. */
  private @Nullable Hindrance running;

  private boolean working;

  ServiceHandler(
      Platform platform,
      OwnerContext owner,
      List<String> idempotent,
      Map<String, OwnedFile> files) {
    this.files = files;
    this.platform = platform;
    this.values = platform.values();
    this.owner = owner;
    this.idempotent = idempotent;
  }

  Handler serving(ServiceDefinition.Api methods) {
    api = methods;
    return this;
  }

  @Override
  public OwnedFile file(String name) {
    OwnedFile file = files.get(name);
    if (file == null) {
      throw new BatonException(Code.MISUSE, "\"" + name + "\" is not one of the declared files.");
    }
    return file;
  }

  @Override
  public void emit(String event, @Nullable Object payload) {
    Value entry = values.list().add(event).add(sendable("The payload of ", event, payload));
    for (Session session : owner.sessions()) {
      session.emit(entry);
    }
    platform.clock().microtask(owner::flush);
  }

  @Override
  public Value welcome(Session session, Value greeting) {
    return values.of(idempotent);
  }

  @Override
  public void work() {
    if (working) {
      return;
    }
    working = true;
    double now = platform.clock().now();
    double end = now + SLICE;
    int done = 0;
    for (Call call;
        running == null && closing == null && owner.isSound();
        now = platform.clock().now()) {
      if ((call = owner.queue().peek(now)) == null) {
        break;
      } else if (now > end) {
        platform.clock().nextTask(this::resume);
        break;
      }
      owner.queue().remove();
      run(call, now);
      if (++done % OwnerContext.FLUSH_EVERY == 0) {
        owner.flush();
      }
    }
    working = false;
    if (running != null) {
      owner.queue().holdFor(waiting -> running);
    }
    owner.flush();
    if (running == null && closing != null) {
      closing.resolve(null);
    }
  }

  @Override
  public boolean isIdle() {
    return running == null;
  }

  @Override
  public Promise<Void> finish(boolean forGood) {
    Promise<Void> closed = new Promise<>();
    closing = closed;
    work();
    return closed;
  }

  private void run(Call call, double now) {
    String name = call.request().at(0).asString();
    ServiceDefinition.Method method = api.method(name);
    if (method == null) {
      call.refuse(
          new BatonException(
              Code.MISUSE, "The " + owner.topic().label() + " has no method \"" + name + "\"."));
      return;
    }
    running = new Hindrance("the method " + name, call.session().source(), now, null);

    Promise.attempt(
            () ->
                method
                    .call(call.request().at(1))
                    .map(result -> sendable("The result of ", name, result)))
        .listen(
            result -> {
              call.reply(result);
              finished();
            },
            error -> {
              call.fail(sendableError(name, error));
              finished();
            });
  }

  private void finished() {
    running = null;
    resume();
  }

  private void resume() {
    if (!working) {
      work();
      owner.workedAlone();
    }
  }

  private Throwable sendableError(String method, Throwable error) {
    Throwable sendable = error;
    try {
      values.snapshot(Errors.encode(values, error));
    } catch (PlatformException e) {
      sendable = Service.uncloneable("The error of " + method, e);
    }
    return sendable instanceof BatonException ours ? ours.with(Applied.UNKNOWN) : sendable;
  }

  /** A copy, so that one bad value fails alone and later changes to it do not travel. */
  private Value sendable(String what, String name, @Nullable Object plain) {
    try {
      return values.snapshot(values.of(plain));
    } catch (PlatformException e) {
      throw Service.uncloneable(what + name, e);
    }
  }
}
