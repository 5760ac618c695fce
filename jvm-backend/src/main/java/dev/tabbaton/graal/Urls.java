package dev.tabbaton.graal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tabbaton.platform.PlatformException;
import io.mola.galimatias.GalimatiasParseException;
import io.mola.galimatias.URL;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Addresses, parsed as browsers parse them. */
final class Urls {
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  private Urls() {}

  /** Null if it is not a URL. */
  static @Nullable URL parse(@Nullable String base, String url) {
    try {
      return base == null ? URL.parse(url) : URL.parse(URL.parse(base), url);
    } catch (GalimatiasParseException | IllegalArgumentException e) {
      return null;
    }
  }

  static String resolve(String base, String url) {
    URL parsed = parse(base, url);
    if (parsed == null) {
      throw new PlatformException(
          "SyntaxError", "\"" + url + "\" is not a URL relative to " + base + ".");
    }
    return parsed.toString();
  }

  static String pathOf(String url) {
    return requireNonNull(parse(null, url)).path();
  }

  static String withoutFragment(String url) {
    return url.contains("#") ? url.substring(0, url.indexOf('#')) : url;
  }

  /** Unlike {@code URLDecoder}, it keeps a "+" and a "%" that starts no escape. */
  static byte[] percentDecode(String text) {
    return ESCAPE
        .matcher(new String(text.getBytes(UTF_8), ISO_8859_1))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))))
        .getBytes(ISO_8859_1);
  }
}
