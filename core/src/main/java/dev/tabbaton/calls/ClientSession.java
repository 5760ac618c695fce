package dev.tabbaton.calls;

import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;

/** The client's side of one session: its hello, and what the owner says in it. */
final class ClientSession {
  /** Hears the owner. */
  interface Listener {
    void welcomed(String epoch, Value information);

    void event(Value event);

    /** The owner is leaving, and has answered all that it ran. */
    void farewell();

    /** The owner has gone without a word, and no tab has taken its place. */
    void vacated();
  }

  /** A tab that calls only once or twice is not worth starting a broker for. */
  private static final int UPGRADE_AT = 3;

  final Link link;
  private final String client;
  private final int number;
  private final Presence presence;
  private final Outbox outbox;
  private final Value greeting;
  private final Listener listener;
  private int messages;
  private boolean heard;
  private boolean closed;

  ClientSession(
      Platform platform,
      String client,
      int number,
      Value greeting,
      Presence presence,
      Outbox outbox,
      Listener listener) {
    this.client = client;
    this.number = number;
    this.greeting = greeting;
    this.presence = presence;
    this.outbox = outbox;
    this.listener = listener;
    link = new Link(platform, Link.session(client, number), null, this::receive);
    presence.hello(client, number, greeting, false);
  }

  boolean isWelcomed() {
    return link.term() != null;
  }

  /** Counts a message that carried calls. */
  void used() {
    if (messages < UPGRADE_AT && ++messages == UPGRADE_AT) {
      presence.upgrade(Link.session(client, number), link);
    }
  }

  /** Says hello again if the owner was silent since the last check, so that its page looks. */
  void checkOwner() {
    if (!heard) {
      presence.hello(client, number, greeting, true);
      if (isWelcomed()) {
        presence.ifVacant(this::vacated);
      }
    }
    heard = false;
  }

  private void vacated() {
    if (!closed) {
      listener.vacated();
    }
  }

  void close() {
    closed = true;
    link.close();
  }

  private void receive(Value message) {
    heard = true;
    int size = message.size();
    for (int at = Link.BODY; at < size && !closed; ) {
      switch (message.at(at++).asInt()) {
        case Wire.RESULT -> outbox.answer(message.at(at++).asNumber(), message.at(at++), null);
        case Wire.ERROR ->
            outbox.answer(message.at(at++).asNumber(), null, Errors.decode(message.at(at++)));
        case Wire.EVENT -> listener.event(message.at(at++));
        case Wire.WELCOME -> listener.welcomed(message.at(at++).asString(), message.at(at++));
        case Wire.REMIND -> outbox.scheduleFlush();
        default -> listener.farewell();
      }
    }
  }
}
