package dev.tabbaton.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Scenario;
import dev.tabbaton.emulator.Simulator;
import java.io.File;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * The core with one deliberate fault: a source file is edited, compiled, and loaded in place of the
 * real class. So the shipped code needs no switch.
 *
 * @param source a class of the core, such as {@code internal/wire/Link}
 * @param from a pattern that must match that source exactly once
 */
record Mutant(String source, String from, String to) {
  /** A simulator whose scenario runs on the classes in {@code scratch}, where there are any. */
  static Simulator simulator(Path scratch, Simulation kind) throws Exception {
    URL[] path = {scratch.toUri().toURL(), home(Promise.class), home(Simulation.class)};
    ClassLoader loader =
        new URLClassLoader(path, Mutant.class.getClassLoader()) {
          @Override
          protected synchronized Class<?> loadClass(String name, boolean resolve)
              throws ClassNotFoundException {
            // The emulator stays shared, and with it the two packages that it is built on.
            if (!name.matches("dev\\.tabbaton\\.(?!emulator|platform|async).*")) {
              return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
          }
        };
    Object scenario = loader.loadClass(kind.getClass().getName()).getConstructor().newInstance();
    return Simulation.onAllProfiles((Scenario) scenario);
  }

  void compile(Path into) throws Exception {
    Path file = Path.of("../core/src/main/java/dev/tabbaton", source + ".java");
    Matcher match = Pattern.compile(from).matcher(Files.readString(file));
    assertThat(match.results().count()).as("places in %s that match %s", file, from).isOne();
    String edited = match.replaceFirst(to);
    JavaFileObject unit =
        new SimpleJavaFileObject(
            URI.create("mutant:/" + file.getFileName()), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return edited;
          }
        };
    StringWriter output = new StringWriter();
    String classPath = into + File.pathSeparator + System.getProperty("java.class.path");
    List<String> options = List.of("-d", into.toString(), "-proc:none", "-cp", classPath);
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(output, null, null, options, null, List.of(unit))
            .call();
    assertThat(compiled).as("%s", output).isTrue();
  }

  private static URL home(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
