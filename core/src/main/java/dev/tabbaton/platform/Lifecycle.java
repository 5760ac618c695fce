package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import java.util.function.Consumer;

/** What happens to a page. A crash has no event. */
public interface Lifecycle {
  /**
   * A page enters the back/forward cache with {@code PAGE_HIDE} and, in Chromium, {@code FREEZE}.
   * It returns with {@code RESUME} (Chromium) and {@code PAGE_SHOW}. The first load has no event.
   */
  enum Event {
    PAGE_HIDE,
    PAGE_SHOW,
    FREEZE,
    RESUME,
    VISIBILITY_CHANGE
  }

  Subscription listen(Consumer<Event> listener);

  boolean isVisible();

  /** Hears that the device has a network again, as far as the browser can tell. */
  default Subscription onOnline(Runnable listener) {
    return Subscription.NONE;
  }

  /**
   * Whether the browser has the {@code FREEZE} event. One without it may stop a hidden page
   * unannounced.
   */
  boolean warnsOfFreezing();

  /** False in a service worker that is not active, whose code may be newer than any page's. */
  default Promise<Boolean> isInService() {
    return Promise.resolved(true);
  }

  /** False in a service worker whose origin has no page open. */
  default Promise<Boolean> isAnyTabOpen() {
    return Promise.resolved(true);
  }

  /** Asks that the page be discarded rather than cached, until cancelled. A browser may refuse. */
  Subscription keepOutOfCache();
}
