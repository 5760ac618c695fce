package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.util.LastingLocks;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** This page or worker. Each port is made on first use, so TeaVM leaves out the unused ones. */
public final class BrowserPlatform implements Platform {
  private static @Nullable BrowserPlatform instance;

  private final Values values = new BrowserValues();
  private @Nullable Clock clock;
  private @Nullable LockManager lastingLocks;
  private @Nullable Records records;
  private @Nullable Port parent;

  private BrowserPlatform() {}

  public static BrowserPlatform get() {
    if (instance == null) {
      instance = new BrowserPlatform();
    }
    return instance;
  }

  /**
   * Lets {@link Channels#meet} work, given a function that returns the broker's SharedWorker.
   *
   * @hidden It is public for the npm package.
   */
  public static void useBroker(JSObject startBroker) {
    BrowserChannels.startBroker = startBroker;
  }

  @Override
  public Clock clock() {
    if (clock == null) {
      clock = BrowserClock.create();
    }
    return clock;
  }

  @Override
  public Values values() {
    return values;
  }

  @Override
  public @Nullable LockManager locks() {
    return BrowserLocks.isSupported() ? new BrowserLocks(null) : null;
  }

  @Override
  public @Nullable LockManager lastingLocks() {
    if (lastingLocks == null) {
      lastingLocks =
          BrowserLocks.isSupported() && LockFrames.areNeeded()
              ? new LastingLocks(this, new BrowserLocks(null))
              : locks();
    }
    return lastingLocks;
  }

  @Override
  public @Nullable FileSystem files() {
    return BrowserFiles.isSupported() ? new BrowserFiles() : null;
  }

  @Override
  public Channels channels() {
    return new BrowserChannels();
  }

  @Override
  public Records records() {
    if (records == null) {
      records = new BrowserRecords(new IdbConnection("tab-baton"), IdbConnection.STORE);
    }
    return records;
  }

  @Override
  public RecordStores stores() {
    return new BrowserStores();
  }

  @Override
  public Promise<Void> eraseRecords(boolean thoroughly) {
    return IdbEraser.eraseAll(thoroughly);
  }

  @Override
  public Lifecycle lifecycle() {
    return new BrowserLifecycle();
  }

  @Override
  public boolean isPage() {
    return BrowserLifecycle.isPage();
  }

  @Override
  public Port parent() {
    if (parent == null) {
      parent = new ParentPort();
    }
    return parent;
  }

  @Override
  public String contextId() {
    String known = sharedId(null);
    return known != null ? known : Objects.requireNonNull(sharedId(randomId()));
  }

  @Override
  public String path() {
    return pathname();
  }

  @JSBody(script = "return location.pathname;")
  private static native String pathname();

  @Override
  public String randomId() {
    return randomText();
  }

  @Override
  public double random() {
    return Math.random();
  }

  @Override
  public void report(Throwable error) {
    Callbacks.report(Errors.toPlainJs(error));
  }

  @Override
  public void warn(String text) {
    showWarning(text);
  }

  @JSBody(params = "text", script = "console.warn(text);")
  private static native void showWarning(String text);

  /** Kept on the global object, because each copy of the package has its own statics. */
  @JSBody(
      params = "fresh",
      script =
          """
          var key = Symbol['for']('tab-baton.context');
          if (fresh !== null) globalThis[key] = fresh;
          return globalThis[key] || null;
          """)
  private static native @Nullable String sharedId(@Nullable String fresh);

  /** 128 bits. An insecure context has no {@code crypto.randomUUID}. */
  @JSBody(
      script =
          """
          return Array.from(crypto.getRandomValues(new Uint32Array(4)), function(word) {
            return word.toString(36).padStart(7, '0');
          }).join('');
          """)
  private static native String randomText();
}
