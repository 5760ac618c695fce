package dev.tabbaton.emulator;

/** A test of one fresh origin. It fails by throwing, and must keep nothing between runs. */
@FunctionalInterface
public interface Scenario {
  void run(Origin origin) throws Exception;
}
