package dev.tabbaton.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Holds each entry, with the chunks that it imports, to the size that the docs give. */
class SizeTest {
  private static final Pattern ROW = Pattern.compile("\\| `([\\w-]+\\.js)` +\\| +(\\d+) kB");
  private static final Pattern CHUNK = Pattern.compile("chunk-\\w+\\.js");

  @Test
  void noEntryIsLargerThanTheDocsSay() throws IOException {
    var rows =
        ROW.matcher(Files.readString(Project.ROOT.resolve("docs/performance.md")))
            .results()
            .toList();
    assertThat(rows)
        .extracting(row -> row.group(1))
        .contains("index.js", "sqlite.js", "sqlite-worker.js");
    for (MatchResult row : rows) {
      ByteArrayOutputStream zipped = new ByteArrayOutputStream();
      try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
        for (String file : withChunks(row.group(1), new LinkedHashSet<>())) {
          Files.copy(Project.DIST.resolve(file), out);
        }
      }
      assertThat(zipped.size())
          .as(row.group(1))
          .isLessThanOrEqualTo(1000 * Integer.parseInt(row.group(2)));
    }
  }

  private static Set<String> withChunks(String file, Set<String> files) throws IOException {
    if (files.add(file)) {
      for (MatchResult chunk :
          CHUNK.matcher(Files.readString(Project.DIST.resolve(file))).results().toList()) {
        withChunks(chunk.group(), files);
      }
    }
    return files;
  }
}
