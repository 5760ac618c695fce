package dev.tabbaton.browser;

import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** A worker's port to its page. It says when it listens, which {@link BrowserWorker} waits for. */
final class ParentPort extends BrowserPort {
  static final String LISTENING = "tab-baton:listening";

  ParentPort() {
    super(scope());
  }

  @Override
  public void listen(Receiver receiver) {
    super.listen(receiver);
    post(JsValue.wrap(BrowserValues.fromText(LISTENING)));
  }

  @JSBody(script = "return globalThis;")
  private static native JSObject scope();
}
