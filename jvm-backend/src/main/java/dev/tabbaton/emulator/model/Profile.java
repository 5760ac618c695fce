package dev.tabbaton.emulator.model;

/** The browser to behave like, where they differ. */
public enum Profile {
  CHROMIUM("Chromium"),
  FIREFOX("Firefox"),
  /** Safari on a phone, on a disk that ignores case as a Mac's does. It stops hidden tabs. */
  WEBKIT("WebKit");

  private final String label;

  Profile(String label) {
    this.label = label;
  }

  /** The browser's name, for messages. */
  public String label() {
    return label;
  }
}
