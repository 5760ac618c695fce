package dev.tabbaton.graal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.testing.Browser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RuntimeTest extends InBrowser {
  /** A module that exports {@code add(a, b)}. */
  private static final byte[] ADD =
      HexFormat.of()
          .parseHex(
              "0061736d0100000001070160027f7f017f030201000707010361646400000a09010700200020016a0b");

  @Test
  void aFeatureTestFindsAStandInUntilItIsDeleted() {
    assertThat(
            blank()
                .eval(
                    "['WebSocket' in globalThis, delete globalThis.WebSocket, typeof WebSocket].join()"))
        .isEqualTo("true,true,undefined");
  }

  @Test
  void aModuleStreamsInAndCanBeSentToAWorker() throws IOException {
    Files.write(folder.resolve("add.wasm"), ADD);
    write(
        "worker.js",
        "onmessage = ({ data }) => postMessage(new WebAssembly.Instance(data).exports.add(20, 22))");

    assertThat(
            blank()
                .eval(
                    """
        WebAssembly.instantiateStreaming(fetch('add.wasm')).then(({ module, instance }) => new Promise((resolve) => {
          const worker = new Worker('worker.js');
          worker.onmessage = ({ data }) => resolve([instance.exports.add(1, 2), data]);
          worker.postMessage(module);
        }))"""))
        .isEqualTo(List.of(3L, 42L));
  }

  /** These tests run on a newer JDK, so this starts the one that runs Maven, which in CI is 17. */
  @Test
  void beforeJdk21JavaScriptWorksAndWebAssemblySaysWhatItNeeds() throws Exception {
    Files.write(folder.resolve("add.wasm"), ADD);
    String output = probe(System.getProperty("java.class.path"));

    assertThat(output)
        .containsPattern(
            "JDK (17|18|19|20): \\[granted, WebAssembly needs JDK 21 or later, and this is JDK \\1\\.]|JDK (?!17|18|19|20)\\d+: \\[granted, 3]");
  }

  @Test
  void withoutGraalVmTheErrorNamesTheDependency() throws Exception {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !entry.endsWith(".jar") || entry.contains("tab-baton"))
            .collect(Collectors.joining(File.pathSeparator));

    assertThat(probe(classPath)).contains("Add the dependency dev.tabbaton:tab-baton-graalvm");
  }

  private String probe(String classPath) throws IOException {
    String home = System.getProperty("maven.java.home", System.getProperty("java.home"));
    String java = Path.of(home, "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Probe.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .start();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] args) {
      try (Browser browser = EmulatedBrowser.serving(Path.of(args[0]), 1)) {
        Object seen =
            browser
                .open("blank.js")
                .eval(
                    """
            [await navigator.locks.request('a', () => 'granted'),
              await WebAssembly.instantiateStreaming(fetch('add.wasm')).then((it) => it.instance.exports.add(1, 2), (e) => e.message)]""");
        System.out.println("JDK " + Runtime.version().feature() + ": " + seen);
      }
    }
  }
}
