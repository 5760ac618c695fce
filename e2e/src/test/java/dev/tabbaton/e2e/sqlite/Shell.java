package dev.tabbaton.e2e.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Project;
import dev.tabbaton.testing.Tab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The sqlite3 shell, on files that the test site serves. */
final class Shell {
  private Shell() {}

  /** A path that is free, and that a page can fetch as {@code /name}. */
  static Path fresh(String name) throws IOException {
    Path file = Project.site().resolve(name);
    Files.deleteIfExists(file);
    return file;
  }

  static String run(Path database, String... commands) throws IOException {
    List<String> line = new ArrayList<>(List.of("sqlite3", "-bail", database.toString()));
    line.addAll(List.of(commands));
    Process shell = new ProcessBuilder(line).redirectErrorStream(true).start();
    shell.getOutputStream().close();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.onExit().join().exitValue()).as(output).isZero();
    return output.strip();
  }

  static Path exportOf(Tab tab) throws IOException {
    byte[] bytes = Base64.getDecoder().decode((String) tab.eval("exportAsBase64()"));
    return Files.write(fresh("export.sqlite"), bytes);
  }
}
