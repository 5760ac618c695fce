package dev.tabbaton.browser.build;

import dev.tabbaton.browser.entry.IndexedDbWorkerEntry;
import dev.tabbaton.browser.entry.PageProgram;
import dev.tabbaton.browser.entry.SqliteWorkerEntry;
import dev.tabbaton.browser.entry.TestingEntry;
import dev.tabbaton.browser.entry.WorkerEntry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Compiles the package's programs into {@code target/teavm}. A program is left alone while the
 * classes that it used are unchanged. Given a class's name and a file, it compiles that class
 * alone, which is how tests get the same settings.
 */
public final class CompileEntries {
  private static final Path OUTPUT = Path.of("target/teavm");
  private static final Path CLASSES = Path.of("target/classes");

  private CompileEntries() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      compileIfStale(args[0], Path.of(args[1]));
      return;
    }
    compileIfStale(PageProgram.class.getName(), OUTPUT.resolve("page.js"));
    compileIfStale(WorkerEntry.class.getName(), OUTPUT.resolve("worker.js"));
    compileIfStale(SqliteWorkerEntry.class.getName(), OUTPUT.resolve("sqlite-worker.js"));
    compileIfStale(
        IndexedDbWorkerEntry.class.getName(), OUTPUT.resolve("sqlite-indexeddb-worker.js"));
    compileIfStale(TestingEntry.class.getName(), OUTPUT.resolve("testing.js"));
  }

  private static void compileIfStale(String mainClass, Path output) throws IOException {
    if (!isStale(output)) {
      return;
    }
    Files.createDirectories(output.getParent());
    Files.deleteIfExists(inputsOf(output));
    List<String> used = new ArrayList<>();
    for (String reached : Compiler.compile(mainClass, output)) {
      used.add(reached.replace('.', '/') + ".class");
    }
    used.add(0, checksum(used));
    Files.write(inputsOf(output), used);
  }

  private static boolean isStale(Path output) throws IOException {
    if (!Files.exists(output) || !Files.exists(inputsOf(output))) {
      return true;
    }
    List<String> lines = Files.readAllLines(inputsOf(output));
    return !lines.get(0).equals(checksum(lines.subList(1, lines.size())));
  }

  private static String checksum(Collection<String> resources) throws IOException {
    CRC32 sum = new CRC32();
    for (String folder : List.of("dev/tabbaton/browser/build", "dev/tabbaton/browser/jdk")) {
      try (Stream<Path> files = Files.list(CLASSES.resolve(folder))) {
        for (Path file : files.sorted().toList()) {
          sum.update(Files.readAllBytes(file));
        }
      }
    }
    for (String resource : resources) {
      try (InputStream in = ClassLoader.getSystemResourceAsStream(resource)) {
        sum.update(in == null ? new byte[1] : in.readAllBytes());
      }
    }
    return Long.toHexString(sum.getValue());
  }

  private static Path inputsOf(Path output) {
    return output.resolveSibling(output.getFileName() + ".inputs");
  }
}
