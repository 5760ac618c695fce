package dev.tabbaton.graal;

import static java.util.Objects.requireNonNull;

import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import java.util.HashMap;
import java.util.Map;

/** Loads one address in a tab and its duplicates, each time that one of them needs a page. */
final class Pages {

  final Site site;
  final String url;
  private final boolean hasScript;
  private final Map<BrowserTab, Outcome> loads = new HashMap<>();

  Pages(Site site, String url, boolean hasScript) {
    this.site = site;
    this.url = url;
    this.hasScript = hasScript;
  }

  void load(Context context) {
    Realm realm = new Realm(site, context, url);
    Outcome load = new Outcome();
    loads.put(context.tab(), load);
    site.addPage(realm);
    context.tab().listen((event, persisted) -> realm.call("page.cjs", event.name(), persisted));
    if (context.tab().isPrerendering()) {
      context.tab().onceActivated(() -> realm.call("page.cjs", "ACTIVATE"));
    }
    // The tab outlives its page, and must not keep the page's heap.
    context.onDeath(() -> context.tab().listen((event, persisted) -> {}));
    realm.call("page.cjs", "start", hasScript ? Urls.withoutFragment(url) : null, load.onError());
  }

  Realm realmOf(BrowserTab tab) {
    return site.pages().stream().filter(page -> page.context == tab.page()).findAny().orElseThrow();
  }

  Outcome loadOf(BrowserTab tab) {
    return requireNonNull(loads.get(tab));
  }
}
