package dev.tabbaton.graal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabbaton.platform.PlatformException;
import java.net.URLEncoder;
import java.util.Base64;

/** Base64 and form encoding. */
final class TextApi {
  private static final String INVALID = "InvalidCharacterError";

  private TextApi() {}

  static void bind(Api api, Realm realm) {
    api.function("atob", args -> atob(args[0].asString()));
    api.function("btoa", args -> btoa(args[0].asString()));
    api.function("formEncode", args -> URLEncoder.encode(args[0].asString(), UTF_8));
    api.function(
        "formDecode",
        args -> new String(Urls.percentDecode(args[0].asString().replace('+', ' ')), UTF_8));
  }

  private static String atob(String text) {
    try {
      return new String(Base64.getDecoder().decode(text.replaceAll("[\t\n\f\r ]", "")), ISO_8859_1);
    } catch (IllegalArgumentException e) {
      throw new PlatformException(INVALID, "The text is not Base64.");
    }
  }

  private static String btoa(String text) {
    if (!ISO_8859_1.newEncoder().canEncode(text)) {
      throw new PlatformException(INVALID, "The text has characters outside Latin-1.");
    }
    return Base64.getEncoder().encodeToString(text.getBytes(ISO_8859_1));
  }
}
