package dev.tabbaton.emulator;

/** What live contexts hold: locks held or awaited, open channels and pipe ends, and so on. */
public record Census(int locks, int workers, int channels, int timers, int listeners, int handles) {
  public static final Census NOTHING = new Census(0, 0, 0, 0, 0, 0);
}
