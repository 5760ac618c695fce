package dev.tabbaton.internal.client;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.connection.Connection;
import dev.tabbaton.connection.Status;
import org.jspecify.annotations.Nullable;

/**
 * A connection that stands on a {@link Client}.
 *
 * @hidden Its methods are shown as those of its subclasses.
 */
public abstract class ClientConnection implements Connection {
  protected abstract Client client();

  @Override
  public final Status status() {
    return client().status();
  }

  @Override
  public final @Nullable Throwable error() {
    return client().error();
  }

  @Override
  public final Promise<Void> ready() {
    return client().ready();
  }

  @Override
  public final Subscription subscribe(Runnable listener) {
    return client().subscribe(listener);
  }

  @Override
  public final Promise<Void> close() {
    return client().close();
  }
}
