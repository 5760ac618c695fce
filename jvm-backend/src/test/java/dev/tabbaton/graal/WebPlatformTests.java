package dev.tabbaton.graal;

import dev.tabbaton.testing.ScriptException;
import dev.tabbaton.testing.Tab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the DOM-free files of a Web Platform Tests checkout, and prints {@code SUITE passed/total}.
 * Failures go to standard error. The arguments are the checkout, then any suites to run.
 */
public final class WebPlatformTests {
  private static final List<String> SUITES =
      List.of(
          "web-locks",
          "webmessaging/broadcastchannel",
          "fs",
          "IndexedDB",
          "webstorage",
          "dom/abort",
          "dom/events",
          "html/webappapis/atob",
          "html/webappapis/microtask-queuing",
          "html/webappapis/structured-clone",
          "html/webappapis/timers",
          "FileAPI/blob",
          "url");

  /** Not yet standard, or a check of property descriptors that needs the IDL files. */
  private static final Pattern LEFT_OUT = Pattern.compile("tentative|idlharness|shadowrealm");

  /** These keep their use of frames and windows in the scripts that they import. */
  private static final Pattern NAMED_FOR_DOM = Pattern.compile("-(frames|windows)\\.");

  private static final Pattern NEEDS_DOM =
      Pattern.compile("document\\.(createElement|body)|window\\.open\\(|RemoteContextHelper");

  private static final Pattern SCRIPT =
      Pattern.compile("^// META: script=(.*)$", Pattern.MULTILINE);

  /** Runs a file in a classic worker, as the project's own server wraps it. */
  private static final String IN_WORKER =
      """
      self.GLOBAL = { isWindow: () => false, isWorker: () => true, isShadowRealm: () => false };
      importScripts('/resources/testharness.js', %s);
      done();
      """;

  /** The harness takes a page for a DOM, so {@code document} is taken away. */
  private static final String IN_PAGE =
      """
      self.GLOBAL = { isWindow: () => true, isWorker: () => false, isShadowRealm: () => false };
      const load = (url) => fetch(url).then((response) =>
        response.ok ? response.text() : Promise.reject(new Error(`${url} is missing.`)));
      const [harness, ...scripts] = await Promise.all(['/resources/testharness.js', %s].map(load));

      delete self.document;
      (0, eval)(harness);

      self.outcome = new Promise((done) => add_completion_callback((tests, status) => done({ tests, status })));
      (0, eval)(scripts.join(';\\n').replaceAll(/^['"]use strict['"];?$/gm, ''));
      """;

  private static final String WORKER_HOST =
      """
      self.outcome = new Promise((done) => {
        new Worker('%s').onmessage = ({ data }) => data.type === 'complete' && done(data);
      });
      """;

  private static final String FAILURES =
      """
      outcome.then(({ tests, status }) => [
        ...tests.map((test) => (test.status ? `${test.name}: ${test.message}` : null)),
        ...(status.status ? [`the harness: ${status.message}`] : []),
      ])""";

  private WebPlatformTests() {}

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    List<String> suites =
        args.length > 1
            ? List.of(args).subList(1, args.length)
            : SUITES.stream().filter(suite -> Files.isDirectory(root.resolve(suite))).toList();
    for (String suite : suites) {
      int passed = 0;
      int total = 0;
      for (String file : files(root, suite)) {
        if (NAMED_FOR_DOM.matcher(file).find()
            || NEEDS_DOM.matcher(Files.readString(root.resolve(file))).find()) {
          continue;
        }
        for (Object failure : run(root, file)) {
          total++;
          if (failure == null) {
            passed++;
          } else {
            System.err.println("FAIL " + file + ": " + failure);
          }
        }
      }
      System.out.println(suite.substring(suite.lastIndexOf('/') + 1) + " " + passed + "/" + total);
    }
  }

  private static List<String> files(Path root, String suite) throws IOException {
    try (Stream<Path> files = Files.list(root.resolve(suite))) {
      return files
          .map(file -> suite + "/" + file.getFileName())
          .filter(
              name ->
                  name.matches(".*\\.(any|worker|window)\\.js") && !LEFT_OUT.matcher(name).find())
          .sorted()
          .toList();
    }
  }

  /**
   * Null for each subtest that passed, else why not. A file that does not finish is one failure.
   */
  static List<?> run(Path root, String file) throws IOException {
    String scripts =
        Stream.concat(
                SCRIPT
                    .matcher(Files.readString(root.resolve(file)))
                    .results()
                    .map(found -> found.group(1).strip()),
                Stream.of("/" + file))
            .map(url -> "'" + url + "'")
            .collect(Collectors.joining(", "));
    String page =
        file.endsWith(".window.js")
            ? IN_PAGE.formatted(scripts)
            : WORKER_HOST.formatted("/" + file + (file.endsWith(".any.js") ? ".worker" : ""));
    try (EmulatedBrowser browser = EmulatedBrowser.serving(root, 1)) {
      browser.route("/" + file + ".page", request -> script(page));
      browser.route("/" + file + ".worker", request -> script(IN_WORKER.formatted(scripts)));
      Tab tab =
          file.contains(".https.")
              ? browser.open(file + ".page")
              : browser.openInsecure(file + ".page");
      return (List<?>) tab.eval(FAILURES);
    } catch (AssertionError | ScriptException e) {
      return List.of("did not finish: " + e.getMessage());
    }
  }

  private static FetchHandler.Response script(String code) {
    return FetchHandler.Response.of(200, "text/javascript", code);
  }
}
