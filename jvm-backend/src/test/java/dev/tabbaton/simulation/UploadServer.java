package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.upload.Transport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * A resumable upload server behind a poor network. It checks what it is sent. Its finish hook
 * judges an upload when the last byte has been stored, and sometimes refuses.
 */
final class UploadServer {
  private static final int[] PASSING_STATUSES = {401, 423, 500, 503};

  boolean networkFails = true;
  private final Referee referee;
  private final Holders senders;

  /** Whether the hook can be called again for a complete upload. */
  private final boolean judgesAgain;

  /** How many chunks in a hundred are answered with a success and not stored. */
  private final int dropped;

  /** By id, since this server deduplicates by that. It changes when an upload must start over. */
  private final Map<String, String> addresses = new HashMap<>();

  /** By address. */
  private final Map<String, Long> received = new HashMap<>();

  private final Set<String> acceptedAddresses = new HashSet<>();
  private final Set<String> acceptedIds = new HashSet<>();
  private final Set<String> refusedIds = new HashSet<>();

  UploadServer(Referee referee) {
    this.referee = referee;
    this.senders = new Holders(referee);
    this.judgesAgain = referee.random.nextBoolean();
    this.dropped = referee.random.nextInt(4) == 0 ? 70 : 2;
  }

  /** Each byte of a file follows from its name and position. */
  static byte[] contents(String name, long from, long to) {
    byte[] bytes = new byte[(int) (to - from)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (name.hashCode() * 31L + from + i);
    }
    return bytes;
  }

  boolean hasAccepted(String id) {
    return acceptedIds.contains(id);
  }

  boolean hasAcceptedAt(String url) {
    return acceptedAddresses.contains(url);
  }

  /** Whether the hook has refused this upload for good, or it has had to start over. */
  boolean gaveCauseToFail(String id) {
    return refusedIds.contains(id);
  }

  private String addressOf(Transport.Target target) {
    return addresses.getOrDefault(target.id(), target.id());
  }

  private long received(String url) {
    return received.getOrDefault(url, 0L);
  }

  Transport reachedFrom(Platform page) {
    return new Transport() {
      @Override
      public Promise<String> create(Target target) {
        // An address that could not be stored is the one excuse for asking again.
        require(
            received(addressOf(target)) == 0
                || referee.struck(Fault.QUOTA, Fault.FULL_DISK, Fault.SUSPEND, Fault.FREEZE),
            "An upload that had made progress was started again.",
            target.name());
        return request(page, target, () -> addressOf(target));
      }

      @Override
      public Promise<Long> offset(Target target, String url) {
        if (received(url) > 0) {
          referee.count("an upload resumes from the server's offset");
        }
        return request(page, target, () -> received(url));
      }

      @Override
      public Promise<Long> send(
          Target target, String url, Blob file, long offset, LongConsumer progress) {
        long end = Math.min(offset + target.chunkSize(), target.size());
        return file.slice(offset, end)
            .read()
            .then(chunk -> request(page, target, () -> store(target, url, offset, chunk)));
      }

      @Override
      public Promise<Boolean> confirm(Target target, String url) {
        return request(page, target, () -> askAgain(target, url));
      }

      @Override
      public Promise<Void> abandon(Target target, String url) {
        return request(page, target, () -> url).toVoid();
      }
    };
  }

  private long store(Transport.Target target, String url, long offset, byte[] chunk) {
    require(
        Arrays.equals(chunk, contents(target.name(), offset, offset + chunk.length)),
        "An upload sent bytes that are not its file's.",
        target.name());
    if (offset != received(url)) {
      throw new Transport.Refusal(409, new Referee.OwnError());
    }
    if (networkFails && referee.random.nextInt(100) < dropped) {
      referee.count("a chunk is answered and not stored");
      return offset;
    }
    long stored = received.merge(url, (long) chunk.length, Long::sum);
    if (stored == target.size()) {
      judge(target, url);
    }
    return stored;
  }

  private boolean askAgain(Transport.Target target, String url) {
    require(
        received(url) == target.size(), "An incomplete upload was to be confirmed.", target.name());
    if (judgesAgain) {
      referee.count("a finish hook is asked again");
      judge(target, url);
    } else if (url.equals(addressOf(target))) {
      referee.count("an upload starts over for want of a verdict");
      addresses.put(target.id(), url + "+");
      refusedIds.add(target.id());
    }
    return judgesAgain;
  }

  private void judge(Transport.Target target, String url) {
    int draw = networkFails ? referee.random.nextInt(8) : 7;
    if (draw == 0) {
      refusedIds.add(target.id());
    }
    if (draw < 2) {
      throw new Transport.Refusal(draw == 0 ? 422 : 500, new Referee.OwnError());
    }
    acceptedAddresses.add(url);
    acceptedIds.add(target.id());
  }

  /** The request may fail on its way there or back. One that is aborted goes no further. */
  private <T> Promise<T> request(Platform page, Transport.Target target, Supplier<T> serve) {
    if (target.signal().isAborted()) {
      return Promise.rejected(target.signal().reason());
    }
    Holders.Hold hold = senders.begin(page, target.id(), Mode.EXCLUSIVE, target.signal(), false);
    return hop(page, target)
        .map(arrived -> serve.get())
        .then(answer -> hop(page, target).map(returned -> answer))
        .always(() -> senders.end(hold));
  }

  private Promise<Void> hop(Platform page, Transport.Target target) {
    return referee
        .pause(page, 400)
        .then(
            arrived -> {
              int draw = networkFails ? referee.random.nextInt(100) : 99;
              if (target.signal().isAborted()) {
                return Promise.rejected(target.signal().reason());
              } else if (draw < PASSING_STATUSES.length) {
                int status = PASSING_STATUSES[draw];
                throw new Transport.Refusal(
                    status, new Referee.OwnError(), status == 503 ? 2_000 : 0);
              }
              return draw < 6 ? Promise.rejected(new Referee.OwnError()) : Promise.done();
            });
  }
}
