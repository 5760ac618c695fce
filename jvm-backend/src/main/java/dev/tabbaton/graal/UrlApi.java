package dev.tabbaton.graal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mola.galimatias.GalimatiasParseException;
import io.mola.galimatias.URL;
import java.util.HashMap;
import java.util.Map;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.jspecify.annotations.Nullable;

/** {@code URL}: parsing, setters and object URLs. */
final class UrlApi {
  private UrlApi() {}

  static void bind(Api api, Realm realm) {
    api.function(
        "parse",
        args -> {
          URL url = Urls.parse(args[1].asString(), args[0].asString());
          return url == null ? null : parts(url);
        });
    api.function(
        "change",
        args ->
            parts(
                change(
                    requireNonNull(Urls.parse(null, args[0].asString())),
                    args[1].asString(),
                    args[2].asString())));
    api.function(
        "register",
        args -> {
          Content content = args[0].asHostObject();
          String type = args[1].asString();
          String url = "blob:" + realm.site.origin + "/" + realm.site.world.randomId();
          realm.site.server.objectUrls.put(
              url, request -> FetchHandler.Response.of(200, type, content.read()));
          realm.context.onDeath(() -> realm.site.server.objectUrls.remove(url));
          return url;
        });
    api.action("revoke", args -> realm.site.server.objectUrls.remove(args[0].asString()));
  }

  private static ProxyObject parts(URL url) {
    Map<String, Object> parts = new HashMap<>();
    parts.put("href", url.toString());
    parts.put("origin", origin(url));
    parts.put("protocol", url.scheme() + ":");
    parts.put("username", requireNonNullElse(url.username(), ""));
    parts.put("password", requireNonNullElse(url.password(), ""));
    parts.put("host", hostname(url) + prefixed(":", port(url)));
    parts.put("hostname", hostname(url));
    parts.put("port", port(url));
    parts.put("pathname", url.isHierarchical() ? url.path() : url.schemeData());
    parts.put("search", prefixed("?", url.query()));
    parts.put("hash", prefixed("#", url.fragment()));
    return ProxyObject.fromMap(parts);
  }

  /** A setter ignores a value that it cannot use. */
  private static URL change(URL url, String part, String value) {
    try {
      return switch (part) {
        case "protocol" -> url.withScheme(value.replaceFirst(":.*", ""));
        case "username" -> url.withUsername(value);
        case "password" -> url.withPassword(value.isEmpty() ? null : value);
        case "hostname" -> url.withHost(value);
        case "host" -> {
          String[] halves = value.split(":(?=\\d+$)", 2);
          URL moved = url.withHost(halves[0]);
          yield halves.length == 2 ? change(moved, "port", halves[1]) : moved;
        }
        case "port" -> url.withPort(value.isEmpty() ? -1 : Integer.parseInt(value));
        case "pathname" -> url.withPath(value);
        case "search" -> url.withQuery(value.isEmpty() ? null : value);
        default -> url.withFragment(value.isEmpty() ? null : value);
      };
    } catch (GalimatiasParseException | IllegalArgumentException | IllegalStateException e) {
      return url;
    }
  }

  private static String origin(URL url) {
    URL inner = url.scheme().equals("blob") ? Urls.parse(null, url.schemeData()) : url;
    boolean opaque = inner == null || !inner.isHierarchical() || inner.scheme().equals("file");
    return inner == null || opaque
        ? "null"
        : inner.scheme() + "://" + hostname(inner) + prefixed(":", port(inner));
  }

  private static String hostname(URL url) {
    String name = url.host() == null ? "" : url.host().toString();
    return name.contains(":") ? "[" + name + "]" : name;
  }

  private static String port(URL url) {
    return url.port() == url.defaultPort() || url.port() < 0 ? "" : String.valueOf(url.port());
  }

  private static String prefixed(String mark, @Nullable String text) {
    return text == null || text.isEmpty() ? "" : mark + text;
  }
}
