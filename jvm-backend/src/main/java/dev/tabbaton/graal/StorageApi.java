package dev.tabbaton.graal;

import dev.tabbaton.platform.PlatformException;
import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** {@code localStorage} and {@code sessionStorage}. */
final class StorageApi {
  /** Browsers allow about this many UTF-16 units in each, keys included. */
  private static final int LIMIT = 5 << 20;

  private record Area(Map<String, String> items, boolean isShared) {}

  private final Realm realm;

  private StorageApi(Realm realm) {
    this.realm = realm;
  }

  static void bind(Api api, Realm realm) {
    StorageApi self = new StorageApi(realm);
    api.function("local", args -> new Area(realm.site.localStorage, true));
    api.function("session", args -> new Area(realm.context.tab().sessionStorage(), false));
    api.function("keys", args -> List.copyOf(area(args).items().keySet()));
    api.function("get", args -> area(args).items().get(args[1].asString()));
    api.action("set", args -> self.set(area(args), args[1].asString(), args[2].asString()));
    api.action("remove", args -> self.remove(area(args), args[1].asString()));
    api.action("clear", args -> self.clear(area(args)));
  }

  private static Area area(Value[] args) {
    return args[0].asHostObject();
  }

  private void set(Area area, String key, String value) {
    long others =
        area.items().entrySet().stream()
            .filter(item -> !item.getKey().equals(key))
            .mapToLong(item -> item.getKey().length() + (long) item.getValue().length())
            .sum();
    if (others + key.length() + value.length() > LIMIT) {
      throw new PlatformException(
          PlatformException.QUOTA_EXCEEDED, "Setting \"" + key + "\" would pass the quota.");
    }
    String before = area.items().put(key, value);
    if (!value.equals(before)) {
      announce(area, key, before, value);
    }
  }

  private void remove(Area area, String key) {
    String before = area.items().remove(key);
    if (before != null) {
      announce(area, key, before, null);
    }
  }

  private void clear(Area area) {
    if (!area.items().isEmpty()) {
      area.items().clear();
      announce(area, null, null, null);
    }
  }

  private void announce(
      Area area, @Nullable String key, @Nullable String before, @Nullable String after) {
    for (Realm page : realm.site.pages()) {
      if (area.isShared() && page != realm) {
        page.post(() -> page.call("web-storage.cjs", "changed", key, before, after, realm.url));
      }
    }
  }
}
