package dev.tabbaton.e2e.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the npm package holds once it is installed, as Node, TypeScript and the linters see it. */
class NpmPackageTest {
  private static final String TSC =
      "npx tsc --noEmit --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess"
          + " --target es2022 --lib es2022,dom,dom.iterable ";

  @TempDir static Path temp;
  private static Outside app;

  @BeforeAll
  static void install() throws Exception {
    app = NotesApp.installIn(temp.resolve("app"));
  }

  @Test
  void publintFindsNothing() throws Exception {
    assertThat(app.run("npx publint run --strict tab-baton-*.tgz")).contains("All good!");
  }

  @Test
  void attwFindsEveryEntrysTypes() throws Exception {
    assertThat(
            app.run(
                "npx attw tab-baton-*.tgz --profile esm-only --exclude-entrypoints sqlite3.wasm"))
        .contains("tab-baton/sqlite");
  }

  @Test
  void everyEntryImportsInNodeAndDoesNothing() throws Exception {
    assertThat(app.run("node on-a-server.js").strip())
        .hasLineCount(1)
        .contains("./sqlite/worker", "./react");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--module nodenext", "--module esnext --moduleResolution bundler"})
  void theTypesCheckInAStrictProject(String modules) throws Exception {
    assertThat(app.run(TSC + modules + " typed.ts")).isEmpty();
  }

  /** Drizzle's own declarations do not check, so this one cannot look inside libraries. */
  @Test
  void theOrmsTypesReachTheirUsers() throws Exception {
    assertThat(app.run(TSC + "--module nodenext --skipLibCheck typed-orms.ts")).isEmpty();
  }

  @Test
  void theSourceMapsCarryTheJavaAndTheTypeScript() throws Exception {
    assertThat(app.folder().resolve("node_modules/tab-baton/dist/sqlite-worker.js.map"))
        .content()
        .contains("final class GroupCommit", "import { inBrowser }");
  }
}
