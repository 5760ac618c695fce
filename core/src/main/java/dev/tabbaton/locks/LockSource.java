package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.LockManager;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The locks port, plus what it takes to tell others who is behind a claim. */
interface LockSource extends LockManager {
  /** A claim, with its label if that is known. */
  record Labelled(Claim claim, @Nullable String label) {}

  /** The label shows at once where that is free, and otherwise only after {@link #publish}. */
  Request request(String name, Mode mode, Policy policy, @Nullable String label);

  /** Shows other tabs the label of one of this context's claims, until cancelled. */
  Subscription publish(String name, Mode mode, boolean held, String label);

  Promise<List<Labelled>> labelledClaims();

  /** This context's name in {@link Claim#client}. */
  Promise<String> thisClient();

  @Override
  default Request request(String name, Mode mode, Policy policy) {
    return request(name, mode, policy, null);
  }
}
