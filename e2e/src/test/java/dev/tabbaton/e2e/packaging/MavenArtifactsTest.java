package dev.tabbaton.e2e.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.DocExamples;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Installs the jars, and builds outside projects on them from the text of docs/java.md. */
class MavenArtifactsTest {
  private static final String PAGE = "docs/java.md";

  @TempDir static Path temp;
  private static Outside outside;

  /** The private repository links to everything in the usual one but our own group. */
  @BeforeAll
  static void install() throws Exception {
    outside = new Outside(temp);
    outside
        .in("repository")
        .run(
            """
            shopt -s extglob nullglob
            usual='%s'
            mkdir dev
            for group in "$usual"/!(dev) "$usual"/dev/!(tabbaton); do ln -s "$group" ".${group#"$usual"}"; done
            """
                .formatted(System.getProperty("localRepository")));
    Outside project = outside.in("tab-baton");
    project.checkOutTheProject();
    // The npm package is in no jar, and BundlersTest builds it from a checkout.
    maven(project, block("mvn install").strip() + " -Dbundle.skip");
  }

  /** JUnit would warn about each link. */
  @AfterAll
  static void unlink() throws Exception {
    outside.run("find repository -maxdepth 2 -type l -delete");
  }

  @ParameterizedTest
  @CsvSource({
    "core, sql/Database",
    "browser-bindings, browser/BrowserPlatform",
    "jvm-backend, emulator/Origin",
    "e2e, selenium/SeleniumBrowser"
  })
  void eachJarHasSourcesAndJavadoc(String module, String type) throws Exception {
    String jar = "repository/dev/tabbaton/tab-baton-%1$s/0.1.0/tab-baton-%1$s-0.1.0-%2$s.jar";
    try (FileSystem sources =
            FileSystems.newFileSystem(temp.resolve(jar.formatted(module, "sources")));
        FileSystem javadoc =
            FileSystems.newFileSystem(temp.resolve(jar.formatted(module, "javadoc")))) {
      assertThat(sources.getPath("dev/tabbaton", type + ".java")).isNotEmptyFile();
      assertThat(javadoc.getPath("dev/tabbaton", type + ".html")).isNotEmptyFile();
    }
  }

  @Test
  void anOutsideProjectTestsItsCodeOnTheEmulator() throws Exception {
    Outside project = project("emulated", block("tab-baton-jvm-backend"), "");
    project.paste(PAGE, "src/test/java/example/EmulatedTabsTest.java");

    assertThat(maven(project, "mvn test"))
        .containsPattern("Tests run: [1-9]\\d*, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void anOutsideProjectTestsItsJavaScriptOnTheEmulator() throws Exception {
    String page = "docs/emulated-browser.md";
    Outside project =
        project("scripted", DocExamples.containing(page, "tab-baton-graalvm").code(), "");
    project.write("site/page.js", DocExamples.containing(page, "globalThis.leads").code());
    project.write(
        "src/test/java/PageTest.java",
        """
        import dev.tabbaton.graal.*;
        import dev.tabbaton.testing.*;

        class PageTest {
          @org.junit.jupiter.api.Test
          void passes() {
            var site = java.nio.file.Path.of("site");
            %s
          }
        }
        """
            .formatted(DocExamples.containing(page, "serving(site, 42)").code()));

    assertThat(maven(project, "mvn test"))
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void anAppCompiledWithTeaVmPassesAnotherProjectsTestInTwoRealTabs() throws Exception {
    Outside app = project("app", block("tab-baton-browser-bindings"), block("teavm-maven-plugin"));
    app.paste(PAGE, "src/main/java/example/Main.java");
    app.paste(PAGE, "dist/index.html");
    maven(app, block("mvn process-classes"));
    Outside tester = project("tester", block("tab-baton-e2e"), "");
    tester.paste(PAGE, "src/test/java/example/RealTabsTest.java");

    assertThat(maven(tester, "cp -R ../app/dist .; mvn test"))
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  private static Outside project(String name, String dependencies, String plugins)
      throws Exception {
    Outside project = outside.in(name);
    project.write(
        "pom.xml",
        block("<project")
            .replace("</dependencies>", dependencies + "</dependencies>")
            .replace("</plugins>", plugins + "</plugins>"));
    project.paste(PAGE, "src/main/java/example/Notes.java");
    return project;
  }

  /** Runs a script in which Maven uses the private repository, and the JDK that runs this build. */
  private static String maven(Outside project, String script) throws Exception {
    return project.run(
        """
        export JAVA_HOME='%s' MAVEN_OPTS=-XX:TieredStopAtLevel=1
        mvn() { command mvn -B -ntp -Dmaven.repo.local=../repository "$@"; }
        %s
        """
            .formatted(System.getProperty("maven.java.home"), script));
  }

  private static String block(String text) {
    return DocExamples.containing(PAGE, text).code();
  }
}
