package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.util.ProbeLocks;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The browser's own locks. They carry no label, so a label is published as the name of a second
 * lock. Unlike a message, that can be read while its tab is busy or frozen, and goes with the tab.
 */
final class WebLocks implements LockSource {
  /** Then: a serial of ten digits, the label's length, ":", the label, and {@link #subject}. */
  private static final String LABEL = Locks.RESERVED + "label1:";

  private static final int FIRST_SERIAL = 1_000_000_000;

  private final Platform platform;
  private final LockManager locks;
  private int serial = FIRST_SERIAL;

  WebLocks(Platform platform, LockManager locks) {
    this.platform = platform;
    this.locks = locks;
  }

  @Override
  public Request request(String name, Mode mode, Policy policy, @Nullable String label) {
    return locks.request(name, mode, policy);
  }

  @Override
  public Promise<List<Claim>> query() {
    return locks.query();
  }

  @Override
  public Subscription publish(String name, Mode mode, boolean held, String label) {
    serial = Math.max(FIRST_SERIAL, serial + 1);
    String note = LABEL + serial + label.length() + ":" + label + subject(name, mode, held);
    Request request = locks.request(note, Mode.SHARED, Policy.WAIT);
    return request::release;
  }

  @Override
  public Promise<List<Labelled>> labelledClaims() {
    return locks.query().map(WebLocks::attachLabels);
  }

  /**
   * A browser tells a context its name only by listing a lock that it holds. New locks give it a
   * new name.
   */
  @Override
  public Promise<String> thisClient() {
    String name = ProbeLocks.newName(platform);
    Request probe = locks.request(name, Mode.SHARED, Policy.WAIT);
    Promise<Boolean> answered = new Promise<>();
    probe.granted().forwardTo(answered);
    probe.lost().always(() -> answered.resolve(false));
    return answered
        .then(granted -> locks.query())
        .always(probe::release)
        .map(
            claims -> {
              for (Claim claim : claims) {
                if (claim.name().equals(name)) {
                  return claim.client();
                }
              }
              return platform.contextId();
            });
  }

  private static String subject(String name, Mode mode, boolean held) {
    return (held ? ":held" : ":waiting")
        + (mode == Mode.SHARED ? ":shared:" : ":exclusive:")
        + name;
  }

  private static List<Labelled> attachLabels(List<Claim> claims) {
    Map<String, List<String>> notes = new HashMap<>();
    for (Claim claim : claims) {
      int end = labelEnd(claim.name());
      if (end > 0) {
        List<String> same =
            notes.computeIfAbsent(
                claim.client() + claim.name().substring(end), key -> new ArrayList<>());
        // In the order of their serials, which is the order in which that tab queued.
        int at = same.size();
        while (at > 0 && same.get(at - 1).compareTo(claim.name()) > 0) {
          at--;
        }
        same.add(at, claim.name());
      }
    }
    List<Labelled> labelled = new ArrayList<>();
    for (Claim claim : claims) {
      if (!claim.name().startsWith(LABEL) && !ProbeLocks.isProbe(claim.name())) {
        List<String> same =
            notes.get(claim.client() + subject(claim.name(), claim.mode(), claim.held()));
        String note = same == null || same.isEmpty() ? null : same.remove(0);
        labelled.add(
            new Labelled(
                claim,
                note == null
                    ? null
                    : note.substring(note.indexOf(':', LABEL.length()) + 1, labelEnd(note))));
      }
    }
    return labelled;
  }

  /** Where the label in this lock name ends, or zero if it is not a well-formed label. */
  private static int labelEnd(String note) {
    if (!note.startsWith(LABEL)) {
      return 0;
    }
    int colon = note.indexOf(':', LABEL.length());
    int length = 0;
    for (int i = LABEL.length() + 10; i < colon; i++) {
      length = length * 10 + note.charAt(i) - '0';
    }
    return colon > 0 && length >= 0 && length < note.length() - colon ? colon + 1 + length : 0;
  }
}
