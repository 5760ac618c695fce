package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.upload.Transport.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A server of rows that applies each key once, behind a network that loses, delays and drops. */
final class OutboxServer {
  /** An edit sets a row to its {@code place} in the app's own log of commits. */
  record Edit(int call, int row, int place) {
    static Edit parse(String mutation) {
      String[] parts = mutation.split(" ", -1);
      return new Edit(
          Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }

    String text() {
      return call + " " + row + " " + place;
    }
  }

  record Change(int row, int value, int version) {}

  private final Referee referee;
  private final SplittableRandom random;
  private final Map<String, Edit> byKey = new HashMap<>();
  private final Set<String> appliedKeys = new HashSet<>();
  private final Map<Integer, Change> rows = new TreeMap<>();

  /** In the order in which they were applied. */
  final List<Edit> applied = new ArrayList<>();

  /** The calls whose edits it refuses for now. */
  final Set<Integer> refusing = new HashSet<>();

  int version;
  boolean networkFails = true;

  OutboxServer(Referee referee) {
    this.referee = referee;
    this.random = referee.random;
  }

  Map<Integer, Integer> values() {
    Map<Integer, Integer> values = new TreeMap<>();
    rows.forEach((row, change) -> values.put(row, change.value()));
    return values;
  }

  boolean hasApplied(int call) {
    return applied.stream().anyMatch(edit -> edit.call() == call);
  }

  void set(int row, int value) {
    rows.put(row, new Change(row, value, ++version));
  }

  Promise<Boolean> push(Platform page, String key, Edit edit) {
    Edit before = byKey.putIfAbsent(key, edit);
    require(before == null || before.equals(edit), "A key was used for two edits.", before, edit);
    return exchange(
        page,
        () -> {
          if (appliedKeys.contains(key)) {
            referee.count("an edit is repeated with its key");
          } else if (refusing.contains(edit.call())) {
            throw new Refusal(random.nextBoolean() ? 409 : 422, new RuntimeException("refused"));
          } else {
            require(!hasApplied(edit.call()), "An edit was applied twice.", edit);
            appliedKeys.add(key);
            applied.add(edit);
            set(edit.row(), edit.place());
          }
          return true;
        });
  }

  /** Up to three rows that have changed since {@code since}, oldest first. */
  Promise<List<Change>> changes(Platform page, int since) {
    return exchange(
        page,
        () ->
            rows.values().stream()
                .filter(change -> change.version() > since)
                .sorted(Comparator.comparing(Change::version))
                .limit(3)
                .toList());
  }

  /** A request that has left goes on, whatever becomes of its tab. */
  private <T> Promise<T> exchange(Platform page, Supplier<T> serve) {
    int fate = networkFails ? random.nextInt(40) : -1;
    Promise<T> answer = new Promise<>();
    if (fate == 0 || fate == 1) {
      double wait = fate * (1 + random.nextInt(5_000));
      String busy = "busy until " + (referee.origin.now() + wait);
      return referee
          .pause(page, 50)
          .then(back -> Promise.rejected(new Refusal(503, new RuntimeException(busy), wait)));
    } else if (fate == 2) {
      return Promise.rejected(new Referee.OwnError());
    } else if (fate == 3) {
      referee.count("a request hangs");
      return answer;
    }
    referee.origin.after(
        random.nextDouble(fate == 4 ? 8_000 : 10),
        () -> {
          Promise<T> served = Promise.attempt(() -> Promise.resolved(serve.get()));
          if (fate == 5 || fate == 6) {
            referee.count("a reply is lost");
          }
          Promise<T> heard =
              fate == 5 || fate == 6 ? Promise.rejected(new Referee.OwnError()) : served;
          if (Origin.contextOf(page).isAlive()) {
            Origin.contextOf(page)
                .newLane()
                .post(
                    random.nextDouble(random.nextInt(12) == 0 ? 400 : 10),
                    () -> heard.forwardTo(answer));
          }
        });
    return answer;
  }
}
