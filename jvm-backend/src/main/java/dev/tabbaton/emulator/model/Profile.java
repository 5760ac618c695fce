package dev.tabbaton.emulator.model;

/** The browser to behave like, where they differ. */
public enum Profile {
  CHROMIUM,
  FIREFOX
}
