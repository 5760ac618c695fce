package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.PlatformException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The locks port. */
final class EmulatedLocks implements LockManager {
  private final Context context;

  EmulatedLocks(Context context) {
    this.context = context;
  }

  @Override
  public Request request(String name, Mode mode, Policy policy) {
    return new Pending(name, mode, policy);
  }

  @Override
  public Promise<List<Claim>> query() {
    Promise<List<LockTable.Snapshot>> all = new Promise<>();
    context.world().locks().query(context, all::resolve);
    return all.map(
        claims ->
            claims.stream().map(c -> new Claim(c.name(), c.mode(), c.client(), c.held())).toList());
  }

  private final class Pending implements Request {
    private final Promise<Boolean> granted = new Promise<>();
    private final Promise<Void> lost = new Promise<>();
    private final LockTable.@Nullable Claim claim;
    private @Nullable Promise<Void> released;

    Pending(String name, Mode mode, Policy policy) {
      if (name.startsWith("-") || (policy == Policy.STEAL && mode == Mode.SHARED)) {
        claim = null;
        String why =
            name.startsWith("-")
                ? "Names cannot start with '-'."
                : "A shared request cannot steal.";
        context.newLane().post(() -> refuse(why));
      } else {
        claim = context.world().locks().request(context, name, mode, policy, this::hear);
      }
    }

    private void refuse(String why) {
      if (released == null) {
        granted.reject(new PlatformException("NotSupportedError", why));
      }
    }

    private void hear(LockTable.Answer answer) {
      if (answer == LockTable.Answer.STOLEN) {
        lost.resolve(null);
      } else {
        granted.resolve(answer == LockTable.Answer.GRANTED);
      }
    }

    @Override
    public Promise<Boolean> granted() {
      return granted;
    }

    @Override
    public Promise<Void> lost() {
      return lost;
    }

    @Override
    public long token() {
      return 0;
    }

    @Override
    public Promise<Void> release() {
      if (released == null) {
        Promise<Void> done = new Promise<>();
        released = done;
        if (claim == null) {
          done.resolve(null);
        } else {
          claim.release(() -> done.resolve(null));
        }
      }
      return released;
    }
  }
}
