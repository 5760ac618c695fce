package dev.tabbaton.emulator.model;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Acts once, at an exact point. A context that the action kills does not get past that point.
 *
 * <pre>{@code origin.at(Point.WRITE).in(tab).nth(3).run(tab::crash);}</pre>
 */
public final class Trap {
  /**
   * A context reaching a point.
   *
   * @param subject the file's path, the lock's or broadcast channel's name, or "port"
   * @param payload the message, at {@code POST} and {@code DELIVERY}
   */
  public record Hit(Point point, Context context, String subject, @Nullable Object payload) {}

  private final World world;
  private final Point point;
  private Predicate<Hit> filter = hit -> true;
  private Predicate<Context> place = context -> true;
  private @Nullable Point armedBy;
  private int remaining = 1;
  private Consumer<Hit> action = hit -> {};
  private boolean fired;

  Trap(World world, Point point) {
    this.world = world;
    this.point = point;
  }

  /** Only in this tab's page and workers. */
  public Trap in(Located tab) {
    place = place.and(context -> context.tab() == tab.browserTab());
    return this;
  }

  /** Only in dedicated workers. */
  public Trap inWorker() {
    place = place.and(context -> context.kind() == Context.Kind.WORKER);
    return this;
  }

  public Trap where(Predicate<Hit> condition) {
    filter = filter.and(condition);
    return this;
  }

  /** Counts only once {@code earlier} has been reached in the same places. */
  public Trap after(Point earlier) {
    armedBy = earlier;
    return this;
  }

  /** Strikes at the nth match, counted from 1. */
  public Trap nth(int n) {
    remaining = n;
    return this;
  }

  public Trap run(Runnable strike) {
    return handle(hit -> strike.run());
  }

  /** What {@code strike} throws at a file's point is thrown by that file's operation. */
  public Trap handle(Consumer<Hit> strike) {
    action = strike;
    world.traps.add(this);
    return this;
  }

  public boolean hasFired() {
    return fired;
  }

  public void cancel() {
    world.traps.remove(this);
  }

  void reach(Hit hit) {
    if (fired || !place.test(hit.context())) {
      return;
    }
    if (armedBy != null) {
      armedBy = hit.point() == armedBy ? null : armedBy;
    } else if (hit.point() == point && filter.test(hit) && --remaining <= 0) {
      fired = true;
      cancel();
      action.accept(hit);
    }
  }

  /** Anything that stands for a tab. */
  @FunctionalInterface
  public interface Located {
    BrowserTab browserTab();
  }
}
