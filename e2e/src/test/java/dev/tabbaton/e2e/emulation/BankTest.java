package dev.tabbaton.e2e.emulation;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Profile;

class BankTest {
  @Simulate(
      seeds = 45,
      profiles = {Profile.CHROMIUM, Profile.FIREFOX, Profile.WEBKIT})
  void theMinifiedPackageKeepsTheBankWholeUnderFaults(Origin origin) {
    new Bank().run(origin);
  }
}
