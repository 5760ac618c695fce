package dev.tabbaton.browser.build;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.Stream;
import org.teavm.backend.javascript.JSModuleType;
import org.teavm.backend.javascript.JavaScriptTarget;
import org.teavm.backend.javascript.TeaVMJavaScriptHost;
import org.teavm.debugging.information.DebugInformationBuilder;
import org.teavm.debugging.information.SourceMapsWriter;
import org.teavm.model.ClassHolderSource;
import org.teavm.model.MethodReference;
import org.teavm.model.PreOptimizingClassHolderSource;
import org.teavm.model.ReferenceCache;
import org.teavm.model.optimization.InliningFilterFactory;
import org.teavm.parsing.ClasspathClassHolderSource;
import org.teavm.parsing.resource.ResourceProvider;
import org.teavm.tooling.ConsoleTeaVMToolLog;
import org.teavm.tooling.TeaVMProblemRenderer;
import org.teavm.vm.TeaVM;
import org.teavm.vm.TeaVMBuilder;
import org.teavm.vm.TeaVMOptimizationLevel;

/** TeaVM, with the settings that the package is built with. */
final class Compiler {
  private Compiler() {}

  /** Writes the module and its source map, and gives the names of the classes that went in. */
  static Collection<String> compile(String mainClass, Path output) throws IOException {
    ReferenceCache references = new ReferenceCache();
    DebugInformationBuilder lines = new DebugInformationBuilder(references);
    JavaScriptTarget target = new Target();
    target.setModuleType(JSModuleType.ES2015);
    // Null, bounds and cast checks cost size and speed. The emulator runs the same code with them.
    target.setStrict(false);
    // TeaVM's own minifier renames parameters into the variables of a @JSBody. esbuild minifies.
    target.setObfuscated(false);
    target.setDebugEmitter(lines);

    ClassLoader loader = ClassLoader.getSystemClassLoader();
    String[] paths = System.getProperty("java.class.path").split(File.pathSeparator, -1);
    ResourceProvider resources =
        ResourceProvider.ofClassPath(Stream.of(paths).map(File::new).toList());
    ClassHolderSource classes = new ClasspathClassHolderSource(resources, references, loader);
    // Tests set this to get what an app gets that compiles the Java itself.
    if (!Boolean.getBoolean("teavm.unchanged")) {
      classes = new ShippedClasses(classes, references);
    }
    TeaVM vm =
        new TeaVMBuilder(target)
            .setClassLoader(loader)
            .setResourceProvider(resources)
            .setReferenceCache(references)
            .setClassSource(new PreOptimizingClassHolderSource(classes))
            .build();
    vm.setOptimizationLevel(TeaVMOptimizationLevel.ADVANCED);
    vm.installPlugins();
    vm.setEntryPoint(mainClass);
    String name = output.getFileName().toString();
    vm.build(output.toAbsolutePath().toFile().getParentFile(), name);
    if (!vm.getProblemProvider().getSevereProblems().isEmpty()) {
      TeaVMProblemRenderer.describeProblems(vm, new ConsoleTeaVMToolLog(false));
      throw new IllegalStateException("TeaVM could not compile " + mainClass + ".");
    }
    try (Writer map = Files.newBufferedWriter(output.resolveSibling(name + ".map"))) {
      new SourceMapsWriter(map).write(name, "src", lines.getDebugInformation());
    }
    return vm.getDependencyInfo().getReachableClasses();
  }

  /** TeaVM finds the host of its plugins by the interfaces that this very class names. */
  private static final class Target extends JavaScriptTarget implements TeaVMJavaScriptHost {
    @Override
    public InliningFilterFactory getInliningFilter() {
      return caller -> callee -> !isRewritten(callee) || isWithinLambda(caller, callee);
    }

    private static boolean isWithinLambda(MethodReference caller, MethodReference callee) {
      return caller.getClassName().contains("$lambda$")
          && callee.getClassName().equals(caller.getClassName());
    }

    /** {@code src/build/compact} has to find these methods whole. */
    private static boolean isRewritten(MethodReference method) {
      String type = method.getClassName();
      return type.equals("org.teavm.jso.impl.JSWrapper")
          || type.equals("java.lang.Class")
          || method.getName().equals("getClass")
          || (type.contains("$lambda$") && !method.getName().equals("<init>"));
    }
  }
}
