package dev.tabbaton.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import dev.tabbaton.graal.EmulatedBrowser;
import dev.tabbaton.graal.FetchHandler.Response;
import dev.tabbaton.selenium.Site;
import java.time.Duration;
import java.util.Map;

/** The addresses of the scenarios' site whose point is a response header. */
final class Routes {
  /** Fetching it clears the origin's storage, as a logout may. */
  static final String LOGOUT = "/logout";

  /** In a real browser, {@code locks.js} on a page that may not listen for {@code unload}. */
  static final String UNLOAD_DENIED = "unload-denied.html";

  /** In a real browser, {@code everything.js} on a page that may load no frame. */
  static final String STRICT = "strict.html";

  /** In a real browser, {@code everything.js} on a page that requires Trusted Types. */
  static final String TRUSTED_TYPES = "trusted-types.html";

  private static final Map<String, String> CLEAR = Map.of("clear-site-data", "\"storage\"");
  private static final String POLICY =
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-src 'none';"
          + " frame-ancestors 'none'";
  private static final String TYPES = "require-trusted-types-for 'script'; trusted-types tab-baton";

  private Routes() {}

  static Site site() {
    return Site.of(Project.site())
        .route(LOGOUT, answer(CLEAR, "Logged out"))
        .route("/" + UNLOAD_DENIED, page("locks.js", "Permissions-Policy", "unload=()"))
        .route("/" + TRUSTED_TYPES, page("everything.js", "Content-Security-Policy", TYPES))
        .route("/" + STRICT, page("everything.js", "Content-Security-Policy", POLICY));
  }

  static EmulatedBrowser addTo(EmulatedBrowser browser) {
    return browser.route(LOGOUT, request -> new Response(200, CLEAR, new byte[0], Duration.ZERO));
  }

  private static HttpHandler page(String module, String header, String value) {
    return answer(
        Map.of(header, value, "Content-Type", "text/html"),
        "<!doctype html><script type=module src=/" + module + "></script>");
  }

  private static HttpHandler answer(Map<String, String> headers, String text) {
    return exchange -> {
      try (exchange) {
        byte[] body = text.getBytes(UTF_8);
        headers.forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    };
  }
}
