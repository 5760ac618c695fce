package dev.tabbaton.emulator.model;

/** Unwinds the task of a context that died in the middle of it. Never catch it. */
public final class Killed extends Error {
  private static final long serialVersionUID = 1;

  Killed(Context context) {
    super(context + " is gone.", null, false, false);
  }
}
