package dev.tabbaton.testing;

/** JavaScript threw. The message has the error's name, message and stack. */
public final class ScriptException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ScriptException(String message) {
    super(message);
  }
}
