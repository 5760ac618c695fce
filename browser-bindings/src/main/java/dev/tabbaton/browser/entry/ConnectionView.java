package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.connection.Connection;
import org.teavm.jso.JSObject;

/** A {@link Connection} for the facade. */
final class ConnectionView {
  /** The methods that JavaScript sees. */
  interface Methods extends JSObject {
    String status();

    JSObject error();

    JSObject ready();

    JSObject subscribe(JSObject listener);

    JSObject close();
  }

  private ConnectionView() {}

  static Methods of(Connection connection) {
    return new Methods() {
      @Override
      public String status() {
        return switch (connection.status()) {
          case CONNECTING -> "connecting";
          case OWNER -> "owner";
          case FOLLOWER -> "follower";
          case OUTDATED -> "outdated";
          case FAILED -> "failed";
          case CLOSED -> "closed";
        };
      }

      @Override
      public JSObject error() {
        Throwable error = connection.error();
        return error == null ? Js.undefined() : Errors.toJs(error);
      }

      @Override
      public JSObject ready() {
        return Promises.toJs(connection::ready);
      }

      @Override
      public JSObject subscribe(JSObject listener) {
        return Callbacks.unsubscribe(connection.subscribe(() -> Callbacks.notify(listener)));
      }

      @Override
      public JSObject close() {
        return Promises.toJs(connection::close);
      }
    };
  }
}
