package dev.tabbaton.graal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Plays a server for {@code fetch}, {@code import} and workers' scripts. */
@FunctionalInterface
public interface FetchHandler {
  /** Header names are in lower case, and can be looked up in any. */
  @SuppressWarnings("ArrayRecordComponent")
  record Request(String method, String url, Map<String, String> headers, byte[] body) {
    public Request {
      Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      anyCase.putAll(headers);
      headers = anyCase;
    }

    public String text() {
      return new String(body, UTF_8);
    }
  }

  /** {@code delay} is the virtual time that it takes to reach a {@code fetch}. */
  @SuppressWarnings("ArrayRecordComponent")
  record Response(int status, Map<String, String> headers, byte[] body, Duration delay) {
    public Response {
      if (status < 200 || status > 599) {
        throw new IllegalArgumentException(status + " is not a status from 200 to 599.");
      }
    }

    public static Response of(int status, String type, byte[] body) {
      return new Response(status, Map.of("content-type", type), body, Duration.ZERO);
    }

    public static Response of(int status, String type, String body) {
      return of(status, type, body.getBytes(UTF_8));
    }

    public Response after(Duration time) {
      return new Response(status, headers, body, time);
    }
  }

  /**
   * Anything else that this throws fails the test.
   *
   * @throws IOException for a network error
   */
  Response handle(Request request) throws IOException;
}
