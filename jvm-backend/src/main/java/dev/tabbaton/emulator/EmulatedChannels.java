package dev.tabbaton.emulator;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.model.Broadcasts;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Endpoint;
import dev.tabbaton.emulator.model.Lane;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The channels port. */
final class EmulatedChannels implements Channels {
  /** The script of the shared worker: it pairs those who ask for the same key. */
  static final class Broker {
    private final Context context;
    private final Map<String, Guest> waiting = new HashMap<>();

    Broker(Context context) {
      this.context = context;
    }

    void arrive(String key, Guest guest) {
      Guest first = waiting.remove(key);
      if (first == null) {
        waiting.put(key, guest);
      } else {
        Endpoint end = Endpoint.pair(first.context(), guest.context());
        first.context().newLane().post(() -> first.onMet().accept(end));
        guest.context().newLane().post(() -> guest.onMet().accept(end.peer()));
      }
    }
  }

  private record Guest(Context context, Consumer<Endpoint> onMet) {}

  private final EmulatedPlatform platform;
  private final Context context;

  EmulatedChannels(EmulatedPlatform platform, Context context) {
    this.platform = platform;
    this.context = context;
  }

  @Override
  public Port broadcast(String name) {
    return new Broadcast(name);
  }

  @Override
  public Pipe pipe() {
    Endpoint near = Endpoint.pair(context, context);
    return new Pipe(
        EmulatedPort.counted(platform, near), EmulatedPort.counted(platform, near.peer()));
  }

  @Override
  public Subscription meet(String key, Consumer<Port> onMet) {
    if (!context.world().hasSharedWorker() || !platform.isPage() || !context.stopIfDead()) {
      return Subscription.NONE;
    }
    Broker host = platform.origin.broker(context);
    Lane lane = host.context.newLane();
    boolean[] cancelled = {false};
    Guest guest =
        new Guest(
            context,
            end -> {
              if (!cancelled[0]) {
                context.world().count("two pages meet through the shared worker");
                onMet.accept(EmulatedPort.counted(platform, end));
              }
            });
    lane.post(() -> host.arrive(key, guest));
    return () -> {
      cancelled[0] = true;
      lane.post(() -> host.waiting.remove(key, guest));
    };
  }

  private final class Broadcast implements Port {
    private final Broadcasts.Channel channel;
    private Receiver receiver = (message, port) -> {};
    private boolean closed;

    Broadcast(String name) {
      platform.openChannels++;
      channel = context.world().broadcasts().open(context, name, this::receive);
    }

    private void receive(Object payload) {
      receiver.receive(platform.values().snapshot((Value) payload), null);
    }

    @Override
    public void post(Value message) {
      if (!closed) {
        channel.post(platform.values().snapshot(message));
      }
    }

    @Override
    public void post(Value message, Port transferred) {
      throw new PlatformException(
          PlatformException.DATA_CLONE, "A broadcast channel cannot carry a port.");
    }

    @Override
    public void listen(Receiver next) {
      receiver = next;
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        platform.openChannels--;
        channel.close();
      }
    }
  }
}
