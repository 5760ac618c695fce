package dev.tabbaton.e2e.coordinators;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;

/** Runs code as an app would have it: importing the package by its name. */
public final class Scripts {
  private static int made;

  private Scripts() {}

  /** Bundles JavaScript or JSX, with React's development build, and gives the page's path. */
  public static String bundle(String code) {
    String page = "dist/bundled-" + made++ + ".js";
    run(
        code,
        Project.ROOT.resolve("node_modules/.bin/esbuild").toString(),
        "--bundle",
        "--ignore-annotations",
        "--format=esm",
        "--loader=jsx",
        "--jsx=automatic",
        "--log-level=error",
        "--outfile=" + Project.site().resolve(page));
    return page;
  }

  /** Gives what a module prints in Node, which must then exit by itself. */
  static String inNode(String code) {
    return run(code, "node", "--input-type=module");
  }

  private static String run(String input, String... command) {
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(Project.ROOT.toFile())
              .redirectErrorStream(true)
              .start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      var unused =
          process
              .onExit()
              .orTimeout(60, TimeUnit.SECONDS)
              .whenComplete((ended, late) -> process.toHandle().destroy());
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
