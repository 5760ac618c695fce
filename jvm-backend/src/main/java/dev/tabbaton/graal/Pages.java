package dev.tabbaton.graal;

import static java.util.Objects.requireNonNull;

import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import java.util.HashMap;
import java.util.Map;

/** Loads one address in a tab and its duplicates, each time that one of them needs a page. */
final class Pages {
  private record Page(Realm realm, Outcome load) {}

  final Site site;
  final String url;
  private final boolean hasScript;
  private final Map<BrowserTab, Page> latest = new HashMap<>();

  Pages(Site site, String url, boolean hasScript) {
    this.site = site;
    this.url = url;
    this.hasScript = hasScript;
  }

  void load(Context context) {
    Realm realm = new Realm(site, context, url);
    Outcome load = new Outcome();
    latest.put(context.tab(), new Page(realm, load));
    site.addPage(realm);
    context.tab().listen((event, persisted) -> realm.call("page.cjs", event.name(), persisted));
    realm.call("page.cjs", "start", hasScript ? Urls.withoutFragment(url) : null, load.onError());
  }

  Realm realmOf(BrowserTab tab) {
    return requireNonNull(latest.get(tab)).realm();
  }

  Outcome loadOf(BrowserTab tab) {
    return requireNonNull(latest.get(tab)).load();
  }
}
