package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.internal.memory.MemoryOrigin;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.wipe.Wipe;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/**
 * Behind {@code tab-baton/testing}: the other entries and the database's worker, on an origin in
 * memory. It is a program of its own, so that none of it weighs on a page.
 */
public final class TestingEntry {
  /** What the process gives. */
  interface Host extends JSObject {
    double now();

    double wallTime();

    /** Gives the function that cancels it. */
    Js.Task after(double delay, Js.Task task);

    void microtask(Js.Task task);

    void nextTask(Js.Task task);
  }

  /** One origin. Each method stands in for the export of that name, or for an entry's open. */
  interface Origin extends JSObject {
    JSObject withLock(String name, JSObject work, JSObject options);

    JSObject tryLock(String name, JSObject work, JSObject options);

    JSObject foreground(String name, JSObject work, JSObject options);

    JSObject background(String name, JSObject more, JSObject step, JSObject options);

    JSObject once(String name, JSObject work, JSObject options);

    JSObject elect(String name, JSObject lead);

    JSObject capabilities();

    JSObject inspect();

    JSObject wipe(JSObject options);

    JSObject openDatabase(String name, JSObject options);

    JSObject remove(String name, JSObject options);

    SyncHandle openSync(String name, double maxAge, int retries, JSObject fetch, JSObject store);

    UploadsHandle openUploads(String name, JSObject options);

    OutboxHandle openOutbox(SqliteEntry.Token token, String name, JSObject calls);

    JSObject crashOwner(String database);

    /** Closes every handle, and then stops all that is still going on. */
    JSObject end();
  }

  private TestingEntry() {}

  /**
   * The arguments after the first are those of the worker's {@code run}. It replaces the last
   * origin.
   */
  @JSExport
  public static JSObject create(
      Host host, JSObject load, JSObject bridge, JSObject definitions, JSObject collations) {
    MemoryOrigin origin = new MemoryOrigin(BrowserPlatform.get(), clockOf(host));
    Platform page = origin.page();
    Locks locks = new Locks(page);
    IndexEntry.locks = locks;
    return new Origin() {
      @Override
      public JSObject withLock(String name, JSObject work, JSObject options) {
        return IndexEntry.withLock(name, work, options);
      }

      @Override
      public JSObject tryLock(String name, JSObject work, JSObject options) {
        return IndexEntry.tryLock(name, work, options);
      }

      @Override
      public JSObject foreground(String name, JSObject work, JSObject options) {
        return IndexEntry.foreground(name, work, options);
      }

      @Override
      public JSObject background(String name, JSObject more, JSObject step, JSObject options) {
        return IndexEntry.background(name, more, step, options);
      }

      @Override
      public JSObject once(String name, JSObject work, JSObject options) {
        return IndexEntry.once(name, work, options);
      }

      @Override
      public JSObject elect(String name, JSObject lead) {
        return IndexEntry.elect(name, lead);
      }

      @Override
      public JSObject capabilities() {
        return IndexEntry.capabilities();
      }

      @Override
      public JSObject inspect() {
        return IndexEntry.inspect();
      }

      @Override
      public JSObject wipe(JSObject options) {
        return IndexEntry.wipe(options);
      }

      @Override
      public JSObject openDatabase(String name, JSObject options) {
        return SqliteEntry.open(
            page,
            name,
            options,
            () ->
                origin.start(
                    worker ->
                        IndexedDbWorkerEntry.run(worker, load, bridge, definitions, collations)));
      }

      @Override
      public JSObject remove(String name, JSObject options) {
        return SqliteEntry.remove(page, name, options);
      }

      @Override
      public SyncHandle openSync(
          String name, double maxAge, int retries, JSObject fetch, JSObject store) {
        return SyncEntry.open(locks, name, maxAge, retries, fetch, store);
      }

      @Override
      public UploadsHandle openUploads(String name, JSObject options) {
        return UploadEntry.open(locks, name, options, page::records);
      }

      @Override
      public OutboxHandle openOutbox(SqliteEntry.Token token, String name, JSObject calls) {
        return OutboxEntry.open(locks, token, name, calls);
      }

      @Override
      public JSObject crashOwner(String database) {
        return Errors.guard(
            () -> {
              origin.crashOwner(database);
              return JsValue.wrap(Js.undefined());
            });
      }

      @Override
      public JSObject end() {
        // No tab can be slow to hear, but a test's fetch may never settle.
        return Promises.toJs(() -> Wipe.run(locks, Wait.DEFAULT, 0).always(origin::end));
      }
    };
  }

  private static Clock clockOf(Host host) {
    return new Clock() {
      @Override
      public double now() {
        return host.now();
      }

      @Override
      public double wallTime() {
        return host.wallTime();
      }

      @Override
      public Subscription after(double delay, Runnable task) {
        Js.Task cancel = host.after(delay, task::run);
        return () -> cancel.run();
      }

      @Override
      public void microtask(Runnable task) {
        host.microtask(task::run);
      }

      @Override
      public void nextTask(Runnable task) {
        host.nextTask(task::run);
      }
    };
  }
}
