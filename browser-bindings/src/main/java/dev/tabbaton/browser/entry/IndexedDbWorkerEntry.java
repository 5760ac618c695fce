package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.internal.files.RecordFiles;
import dev.tabbaton.internal.sql.owner.AnyPlacement;
import dev.tabbaton.platform.Platform;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/**
 * What {@code tab-baton/sqlite/indexeddb-worker} calls. It is a program of its own, so that an app
 * with no {@code storage} option does not load the files in IndexedDB.
 */
public final class IndexedDbWorkerEntry {
  private IndexedDbWorkerEntry() {}

  /** As {@link SqliteWorkerEntry#run}. */
  @JSExport
  public static void run(
      JSObject load, JSObject bridge, JSObject definitions, JSObject collations) {
    run(BrowserPlatform.get(), load, bridge, definitions, collations);
  }

  static void run(
      Platform worker, JSObject load, JSObject bridge, JSObject definitions, JSObject collations) {
    SqliteWorkerEntry.run(
        worker,
        new AnyPlacement(worker, RecordFiles.LARGEST),
        load,
        bridge,
        definitions,
        collations);
  }
}
