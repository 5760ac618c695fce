package dev.tabbaton.platform;

/** A {@code DOMException}. Both back ends use the browser's names. */
public final class PlatformException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public static final String DATA_CLONE = "DataCloneError";
  public static final String INVALID_STATE = "InvalidStateError";
  public static final String NO_MODIFICATION_ALLOWED = "NoModificationAllowedError";
  public static final String NOT_FOUND = "NotFoundError";
  public static final String QUOTA_EXCEEDED = "QuotaExceededError";

  private final String name;

  public PlatformException(String name, String message) {
    super(message);
    this.name = name;
  }

  /** Whether {@code error} is one of these, with this name. */
  public static boolean is(Throwable error, String name) {
    return error instanceof PlatformException thrown && thrown.name.equals(name);
  }

  /** Any error in words, with its name if it is one of these. */
  public static String describe(Throwable error) {
    return (error instanceof PlatformException thrown ? thrown.name + ": " : "")
        + error.getMessage();
  }

  public String name() {
    return name;
  }
}
