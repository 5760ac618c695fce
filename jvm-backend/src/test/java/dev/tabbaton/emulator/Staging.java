package dev.tabbaton.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;

/** Steps that the tests of several of the library's parts share. */
public final class Staging {
  private Staging() {}

  /**
   * Seeds take turns between the two profiles, so every four give each profile both kinds of lock.
   */
  public static void useLeasesOnHalfTheSeeds(Origin origin) {
    if (origin.seed() % 4 >= 2) {
      origin.world().removeWebLocks();
    }
  }

  /** Makes a tab visible and running again, whether it was away, frozen or crashed. */
  public static void bringBack(EmulatedTab tab) {
    tab.back();
    tab.show();
    if (!tab.isActive()) {
      tab.reload();
    }
  }

  /** Runs until {@code call} rejects, which it must with {@code code}. */
  public static BatonException failure(Origin origin, Promise<?> call, BatonException.Code code) {
    Throwable error = origin.awaitError(call);
    assertThat(error).isInstanceOf(BatonException.class);
    assertThat(((BatonException) error).code()).as(error.getMessage()).isEqualTo(code);
    return (BatonException) error;
  }
}
