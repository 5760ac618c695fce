package dev.tabbaton.emulator.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** BroadcastChannels. What one context posts reaches another in order. */
public final class Broadcasts {
  /** One open channel. */
  public final class Channel {
    private final Context context;
    private final String name;
    private final Consumer<Object> receiver;
    private boolean closed;

    private Channel(Context context, String name, Consumer<Object> receiver) {
      this.context = context;
      this.name = name;
      this.receiver = receiver;
    }

    /** Every receiver gets this same object, so each must make its own copy. */
    public void post(Object payload) {
      if (!closed) {
        context.onceActivated(() -> postNow(payload));
      }
    }

    private void postNow(Object payload) {
      if (!context.world.reach(Point.POST, context, name, payload)) {
        return;
      }
      Message message = new Message(context, payload, List.of());
      for (Channel other : List.copyOf(open.getOrDefault(name, List.of()))) {
        if (other != this) {
          other.send(message);
        }
      }
    }

    public void close() {
      closed = true;
      List<Channel> same = open.get(name);
      if (same != null && same.remove(this) && same.isEmpty()) {
        open.remove(name);
      }
    }

    private void evictIfOpen() {
      if (!closed && context.suspended) {
        context.tab().evict();
      }
    }

    private void send(Message message) {
      if (context.suspended && context.tab().isCached()) {
        context.tab().evict();
        return;
      }
      if (message.sender() == context && context.world.profile() != Profile.WEBKIT) {
        // One that a page sends itself as it leaves finds it in the cache.
        context.world.scheduler().after(0, this::evictIfOpen);
      }
      context
          .broadcastLanes
          .computeIfAbsent(message.sender(), sender -> context.newLane())
          .post(
              context.world.messageLatency(),
              () -> {
                if (!closed && message.arrives(context, name)) {
                  receiver.accept(message.payload());
                }
              });
    }
  }

  private final Map<String, List<Channel>> open = new LinkedHashMap<>();

  Broadcasts() {}

  public Channel open(Context context, String name, Consumer<Object> receiver) {
    Channel channel = new Channel(context, name, receiver);
    if (context.stopIfDead()) {
      open.computeIfAbsent(name, key -> new ArrayList<>()).add(channel);
    }
    return channel;
  }

  void drop(Context context) {
    open.values().forEach(same -> same.removeIf(channel -> channel.context == context));
    open.values().removeIf(List::isEmpty);
  }
}
