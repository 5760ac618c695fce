package dev.tabbaton.service;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.internal.files.Names;
import dev.tabbaton.internal.owner.OwnerWorker;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A service, as its worker declares it.
 *
 * @param files the names of the files that it owns
 * @param idempotent the methods that may be sent again to the next owner
 * @param open runs when this worker becomes the owner, with all of the files open
 * @param mayRest whether it can go without an owner while every tab is hidden and none calls it
 */
public record ServiceDefinition(
    List<String> files,
    List<String> idempotent,
    Function<Context, Promise<Api>> open,
    boolean mayRest) {
  /** A service that always has an owner while a tab is connected. */
  public ServiceDefinition(
      List<String> files, List<String> idempotent, Function<Context, Promise<Api>> open) {
    this(files, idempotent, open, false);
  }

  /** What an open service can use. */
  public interface Context {
    /** One of the declared files. */
    OwnedFile file(String name);

    /** Sends what {@code Values.of} takes to every connected tab. */
    void emit(String event, @Nullable Object payload);
  }

  /** The methods by name, such as {@code Map.of("add", add)::get}. */
  @FunctionalInterface
  public interface Api {
    @Nullable Method method(String name);
  }

  /** Methods run one at a time, in order. */
  @FunctionalInterface
  public interface Method {
    /** Takes the list of arguments, and gives what {@code Values.of} takes. */
    Promise<? extends @Nullable Object> call(Value arguments);
  }

  /** Call it as the worker starts. */
  public void serve(Platform worker) {
    for (String file : files) {
      Topic.requireFileName("file", file);
      if (file.startsWith(Names.RESERVED) || files.indexOf(file) != files.lastIndexOf(file)) {
        throw new BatonException(
            Code.MISUSE, "The file name \"" + file + "\" is reserved or declared twice.");
      }
    }
    OwnerWorker.run(worker, nothing -> Promise.resolved(new ServiceResource(worker, this)));
  }
}
