package dev.tabbaton.emulator;

import dev.tabbaton.emulator.model.Endpoint;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.List;

/** One end of a pipe, or of the line between a page and its worker. */
final class EmulatedPort implements Port {
  private final EmulatedPlatform platform;
  private final Endpoint endpoint;
  private final Runnable onClose;
  private boolean gone;

  EmulatedPort(EmulatedPlatform platform, Endpoint endpoint, Runnable onClose) {
    this.platform = platform;
    this.endpoint = endpoint;
    this.onClose = onClose;
  }

  /** A pipe's end, which counts as open until it is closed or handed over. */
  static EmulatedPort counted(EmulatedPlatform platform, Endpoint endpoint) {
    platform.openChannels++;
    return new EmulatedPort(platform, endpoint, () -> platform.openChannels--);
  }

  @Override
  public void post(Value message) {
    if (!gone) {
      endpoint.post(platform.values().snapshot(message), List.of());
    }
  }

  @Override
  public void post(Value message, Port transferred) {
    if (!(transferred instanceof EmulatedPort port) || port.gone || port == this) {
      throw new PlatformException(PlatformException.DATA_CLONE, "That port cannot be transferred.");
    }
    if (!gone) {
      Value clone = platform.values().snapshot(message);
      port.leave();
      endpoint.post(clone, List.of(port.endpoint));
    }
  }

  @Override
  public void listen(Receiver receiver) {
    if (!gone) {
      endpoint.start(
          (payload, ports) ->
              receiver.receive(
                  platform.values().snapshot((Value) payload),
                  ports.isEmpty() ? null : counted(platform, ports.get(0))));
    }
  }

  @Override
  public void close() {
    if (!gone) {
      endpoint.close();
      leave();
    }
  }

  private void leave() {
    gone = true;
    onClose.run();
  }
}
