package dev.tabbaton.calls;

import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;

/**
 * The whole wire format. Every message is a flat list, with a type and then that type's fields.
 *
 * <p>A <em>term</em> is the random name of one owner's tenure. A <em>session</em> is one client's
 * conversation with one owner; it has a channel of its own, and is never taken up again.
 */
final class Wire {
  /** Raise it with any change to these messages, or to a handler's requests and replies. */
  static final int VERSION = 2;

  // In the lobby, after [VERSION, the app's version or -1, whether the sender can own]. That start
  // and the first two types are the same in every version, so that the newer tab can win.

  /** [client, session number, client lock, greeting, whether it is a repeat after silence]. */
  static final int HELLO = 0;

  /** []: the answer to an older tab's hello. */
  static final int PRESENT = 1;

  /** [term]: a new owner has the files lock. It answers hellos once it is open. */
  static final int ANNOUNCE = 2;

  /** [term, error]: a new owner cannot open yet, and this is what a timeout should say. */
  static final int OBSTACLE = 3;

  /** [error, epoch or null]: the open failed, or that epoch's files are gone. */
  static final int FAILED = 4;

  /**
   * [client or null, sequence number, error or null]: the worker died or hung, or a file failed
   * with that error. It was in this call, if that is known.
   */
  static final int CRASHED = 5;

  /** [term, session]: asks the owner's page to fetch a direct port. */
  static final int MEET = 6;

  /** []: the resource is about to be deleted. */
  static final int DELETE = 7;

  /**
   * [client]: it has closed, and will never send a call again. This is said here because its
   * session ends when its lock is freed, which can overtake a message.
   */
  static final int LEFT = 8;

  // In a session, after [term, message number], any number of these.

  /**
   * [sequence number, milliseconds left, its stamp if it was sent before or else 0, how many
   * workers went down while it was unanswered, request].
   */
  static final int CALL = 0;

  /** [sequence number]: the caller has stopped waiting. */
  static final int CANCEL = 1;

  /** [sequence number]: no call up to this one will be sent again. */
  static final int CONFIRM = 2;

  /** []: the owner has answered all that it ran. */
  static final int FAREWELL = 3;

  /** [epoch, the handler's information]. */
  static final int WELCOME = 4;

  /** [sequence number, value]. */
  static final int RESULT = 5;

  /** [sequence number, error]. */
  static final int ERROR = 6;

  /** [value], in either direction, for the handler or its client. */
  static final int EVENT = 7;

  /** []: the owner is waiting for a {@link #CONFIRM}. */
  static final int REMIND = 8;

  // Between a page and its worker, after [VERSION].

  /**
   * To the worker, [name, term, version, the epoch if the page knows it]: it has the owner lock.
   */
  static final int TAKE = 0;

  /** To the worker, [session], with a port. */
  static final int PORT = 1;

  /** To the worker, []: answer with {@link #ALIVE}. */
  static final int PING = 2;

  /**
   * To the worker, [the page's client if it has {@link #LEFT}, or null]: say farewell, close the
   * files and answer with {@link #STOPPED}.
   */
  static final int STOP = 3;

  /** []: it is warm, and can take over. */
  static final int READY = 4;

  /** []: the standby's timer, since a hidden page has no good one. */
  static final int TICK = 5;

  /** []: it holds the files lock. */
  static final int HOLDING = 6;

  /** []: it is serving. */
  static final int OPENED = 7;

  /** []: it lives. */
  static final int ALIVE = 8;

  /**
   * [error or null, epoch or null, whether a file failed]: it has closed its files, for this
   * reason. After a file has failed, another worker may do better.
   */
  static final int STOPPED = 9;

  /** To the worker, first of all, [configuration]: warm up, and answer with {@link #READY}. */
  static final int PREPARE = 10;

  /** [client, sequence number]: its next call was unanswered when another worker went down. */
  static final int SUSPECT = 11;

  /** To the worker, []: the page knows the suspect, so it can run. */
  static final int NOTED = 12;

  private Wire() {}

  /** The start of a message between a page and its worker. */
  static ListValue control(Values values, int type) {
    return values.list().add(VERSION).add(type);
  }
}
