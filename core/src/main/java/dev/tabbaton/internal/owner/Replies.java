package dev.tabbaton.internal.owner;

import dev.tabbaton.internal.wire.Link;
import dev.tabbaton.internal.wire.SessionMessage;
import dev.tabbaton.internal.wire.SessionMessage.Remind;
import java.util.ArrayList;
import java.util.List;

/** What the owner has said in its sessions, and not sent yet. */
final class Replies {
  private final List<Link> unsent = new ArrayList<>();
  private boolean worked;

  void add(Link link, SessionMessage message) {
    if (!link.hasUnsent()) {
      unsent.add(link);
    }
    link.add(message);
    worked |= !(message instanceof Remind);
  }

  boolean isEmpty() {
    return unsent.isEmpty();
  }

  /** Whether a client was given anything since this was last asked. */
  boolean takeWorked() {
    boolean any = worked;
    worked = false;
    return any;
  }

  void send() {
    for (int i = 0; i < unsent.size(); i++) {
      unsent.get(i).flush();
    }
    unsent.clear();
  }
}
