package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.RenewableLocks;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The locks port. */
final class EmulatedLocks implements RenewableLocks {
  private final Context context;
  private final IntSupplier generation;
  private final Listeners<Boolean> watches = new Listeners<>();

  /** The context's own locks, which hear of clearings for those that it gets later. */
  private final EmulatedLocks own;

  private boolean wasCleared;

  EmulatedLocks(Context context) {
    this.context = context;
    generation = () -> context.world().locks().generationOf(context);
    own = this;
  }

  private EmulatedLocks(EmulatedLocks own, int generation) {
    this.context = own.context;
    this.generation = () -> generation;
    this.own = own;
  }

  void storageCleared() {
    watches.emit(true, error -> context.world().uncaught(context, error));
  }

  @Override
  public Subscription watch(Runnable onCleared, Runnable onDeleted) {
    boolean[] watching = {true};
    Runnable tell =
        () -> {
          own.wasCleared = true;
          if (watching[0]) {
            onCleared.run();
          }
        };
    Subscription added = own.watches.add(cleared -> context.newLane().post(tell));
    return () -> {
      watching[0] = false;
      added.cancel();
    };
  }

  @Override
  public boolean wasCleared() {
    return own.wasCleared;
  }

  @Override
  public Promise<RenewableLocks> another() {
    Promise<Integer> latest = new Promise<>();
    World world = context.world();
    world.storageCall(context, world.locks()::generation, latest::resolve, latest::reject);
    return latest.map(number -> new EmulatedLocks(own, number));
  }

  @Override
  public void discard() {}

  @Override
  public Request request(String name, Mode mode, Policy policy) {
    return new Pending(name, mode, policy);
  }

  @Override
  public Promise<List<Claim>> query() {
    Promise<List<LockTable.Snapshot>> all = new Promise<>();
    context.world().locks().query(context, generation.getAsInt(), all::resolve);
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
        claim =
            context
                .world()
                .locks()
                .request(context, generation.getAsInt(), name, mode, policy, this::hear);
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
