package dev.tabbaton.contract;

import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.testing.Tab;
import java.util.function.BooleanSupplier;

/** A browser, real or emulated, whose tabs run the {@link Puppet}. */
interface Stage {
  interface Unseen {
    String call(String command);

    void activate();

    void close();
  }

  Profile profile();

  Tab open();

  /** Only as the first tab. */
  Tab openInsecure();

  /** A prerendered page of the origin that {@code other} is in. */
  Unseen prerender(Tab other);

  String call(Tab tab, String command, String argument);

  void waitUntil(String what, BooleanSupplier condition);

  void clearStorage();

  default String call(Tab tab, String command) {
    return call(tab, command, "x");
  }
}
