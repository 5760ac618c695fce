package dev.tabbaton.e2e.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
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
    assertThat(app.run(TSC + "--module nodenext --skipLibCheck typed-orms.ts typed-drizzle-0.ts"))
        .isEmpty();
  }

  @Test
  void soDoThoseOfTheNewestOrms() throws Exception {
    String install =
        """
        mkdir node_modules
        cp -R ../app/node_modules/tab-baton node_modules/
        ln -s "$TAB_BATON"/node_modules/drizzle-orm-1 node_modules/drizzle-orm
        ln -s "$TAB_BATON"/node_modules/kysely-newest node_modules/kysely
        cp ../app/{package.json,typed-*.ts} .
        """;
    String check = TSC.replace("npx ", "../app/node_modules/.bin/");

    assertThat(
            app.in("../newest")
                .run(
                    install
                        + check
                        + "--module nodenext --skipLibCheck typed-orms.ts typed-drizzle-1.ts"))
        .isEmpty();
  }

  @Test
  void theTarballInstallsWithNoWarningBesideAnyVersionOfAPeer() throws Exception {
    Outside other = app.in("../peers");
    other.write("package.json", "{}");
    Map<String, String> peers =
        Map.of("drizzle-orm", "1.0.0-rc.6", "kysely", "0.27.0", "react", "20.0.0-canary.1");
    for (Map.Entry<String, String> peer : peers.entrySet()) {
      other.write(
          peer.getKey() + "/package.json",
          "{ \"name\": \"%s\", \"version\": \"%s\" }".formatted(peer.getKey(), peer.getValue()));
    }
    other.run("npm install --offline ./drizzle-orm ./kysely ./react");

    assertThat(other.run("npm install --offline ../app/tab-baton-*.tgz"))
        .contains("added 1 package")
        .doesNotContainIgnoringCase("warn");
  }

  @Test
  void theSourceMapsCarryTheJavaAndTheTypeScript() throws Exception {
    assertThat(app.folder().resolve("node_modules/tab-baton/dist/sqlite-worker.js.map"))
        .content()
        .contains("final class GroupCommit", "import { loadSqlite }");
  }
}
