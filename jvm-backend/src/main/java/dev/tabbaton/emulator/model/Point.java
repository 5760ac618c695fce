package dev.tabbaton.emulator.model;

/** An instant at which a {@link Trap} can strike. */
public enum Point {
  /** Before a context posts a message. */
  POST,
  /** Before a message is handed to a context. */
  DELIVERY,
  /** Before a context hears that it has a lock. */
  GRANT,
  /** Before a file is opened. */
  OPEN,
  /** Before a write or a truncation. */
  WRITE,
  /** Before a flush. */
  FLUSH,
  /** After a flush, before its caller goes on. */
  FLUSHED,
  /** Before a records transaction commits. */
  RECORD,
  /** After a records transaction has committed, before its caller hears. */
  RECORDED
}
