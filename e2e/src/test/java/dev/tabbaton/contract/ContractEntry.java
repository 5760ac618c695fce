package dev.tabbaton.contract;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.BrowserWorker;
import dev.tabbaton.browser.Promises;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** The suite on a real browser's ports. */
public final class ContractEntry {
  private static Puppet puppet;

  private ContractEntry() {}

  @JSExport
  public static void startPage(
      JSObject suite, JSObject missing, JSObject throwing, JSObject broker) {
    BrowserPlatform.useBroker(broker);
    puppet =
        new Puppet(
            BrowserPlatform.get(),
            new Rig.Workers(
                BrowserWorker.factory(suite),
                BrowserWorker.factory(missing),
                BrowserWorker.factory(throwing)));
  }

  @JSExport
  public static void startWorker() {
    Roles.serve(BrowserPlatform.get());
  }

  @JSExport
  public static JSObject call(String command, String argument) {
    return Promises.toJs(
        () -> puppet.call(command, argument), BrowserPlatform.get().values()::string);
  }
}
