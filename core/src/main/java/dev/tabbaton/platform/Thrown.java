package dev.tabbaton.platform;

/** Carries what a user's JavaScript threw, or aborted with, so that it comes out unchanged. */
public final class Thrown extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Value value;

  public Thrown(Value value, String message) {
    super(message);
    this.value = value;
  }

  public Value value() {
    return value;
  }
}
