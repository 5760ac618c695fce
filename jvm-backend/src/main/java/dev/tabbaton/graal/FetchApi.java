package dev.tabbaton.graal;

import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.platform.PlatformException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Value;

/** {@code fetch}. The server acts even if the script has aborted or died since it asked. */
final class FetchApi {
  private FetchApi() {}

  static void bind(Api api, Realm realm) {
    api.action(
        "send",
        args -> {
          Map<String, String> headers = new LinkedHashMap<>();
          Api.elements(args[2])
              .forEach(
                  pair ->
                      headers.put(
                          pair.getArrayElement(0).asString(), pair.getArrayElement(1).asString()));
          byte[] body = args[3].<Content>asHostObject().read();
          var request =
              new FetchHandler.Request(args[0].asString(), args[1].asString(), headers, body);
          realm
              .site
              .world
              .scheduler()
              .newLane()
              .post(() -> exchange(realm, request, args[4], args[5]));
        });
  }

  private static boolean clearsStorage(
      FetchHandler.Request request, FetchHandler.Response response) {
    return request.url().startsWith(Server.SECURE + "/")
        && response.headers().entrySet().stream()
            .filter(header -> header.getKey().equalsIgnoreCase("clear-site-data"))
            .anyMatch(header -> header.getValue().matches(".*\"(storage|\\*)\".*"));
  }

  private static void exchange(
      Realm realm, FetchHandler.Request request, Value answered, Value failed) {
    String outcome;
    try {
      FetchHandler.Response response = realm.site.server.answer(request);
      if (clearsStorage(request, response)) {
        realm.site.world.clearStorage();
      }
      Object headers =
          Api.toScript(
              response.headers().entrySet().stream()
                  .map(each -> List.of(each.getKey(), each.getValue()))
                  .toList());
      Content body = Content.of(response.body().clone());
      double delay = realm.site.world.scheduler().latency() + response.delay().toNanos() / 1e6;
      realm
          .context
          .newLane()
          .post(delay, () -> realm.call(answered, response.status(), headers, body));
      outcome = String.valueOf(response.status());
    } catch (IOException | PlatformException e) {
      realm.post(() -> realm.call(failed, e.getMessage()));
      outcome = "a network error";
    }
    realm
        .site
        .world
        .trace()
        .add(
            realm.context,
            Trace.Kind.MESSAGE,
            "sends " + request.method() + " " + request.url() + " and gets " + outcome);
  }
}
