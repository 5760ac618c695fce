import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import org.teavm.backend.javascript.JSModuleType;
import org.teavm.model.BasicBlock;
import org.teavm.model.ClassHolder;
import org.teavm.model.ClassHolderTransformer;
import org.teavm.model.ClassHolderTransformerContext;
import org.teavm.model.Instruction;
import org.teavm.model.MethodHolder;
import org.teavm.model.MethodReference;
import org.teavm.model.instructions.CastNumberInstruction;
import org.teavm.model.instructions.DoubleConstantInstruction;
import org.teavm.model.instructions.InvocationType;
import org.teavm.model.instructions.InvokeInstruction;
import org.teavm.model.instructions.NumericOperandType;
import org.teavm.tooling.ConsoleTeaVMToolLog;
import org.teavm.tooling.TeaVMProblemRenderer;
import org.teavm.tooling.TeaVMTargetType;
import org.teavm.tooling.TeaVMTool;
import org.teavm.vm.TeaVMOptimizationLevel;

/**
 * Runs TeaVM on each class of the entry package: {@code SqliteWorkerEntry} becomes {@code
 * target/teavm/sqlite-worker.js}. An entry is left alone while the classes it used are unchanged.
 * Given a class's name and a file, it compiles that class alone, which is how tests get the same
 * settings.
 */
final class CompileEntries {
  private static final String PACKAGE = "dev.tabbaton.browser.entry";
  private static final String SUFFIX = "Entry.java";
  private static final Path OUTPUT = Path.of("target/teavm");
  private static final ClassLoader CLASSES = CompileEntries.class.getClassLoader();

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      compileIfStale(args[0], Path.of(args[1]));
      return;
    }
    for (String file : new File("src/main/java", PACKAGE.replace('.', '/')).list()) {
      if (file.endsWith(SUFFIX)) {
        String stem = file.substring(0, file.length() - SUFFIX.length());
        String name = stem.replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
        compileIfStale(PACKAGE + "." + stem + "Entry", OUTPUT.resolve(name + ".js"));
      }
    }
  }

  private static void compileIfStale(String mainClass, Path output) throws Exception {
    if (!isStale(output)) {
      return;
    }
    Files.createDirectories(output.getParent());
    Files.deleteIfExists(inputsOf(output));
    TeaVMTool tool = new TeaVMTool();
    tool.setTargetType(TeaVMTargetType.JAVASCRIPT);
    tool.setJsModuleType(JSModuleType.ES2015);
    tool.setOptimizationLevel(TeaVMOptimizationLevel.ADVANCED);
    // Null, bounds and cast checks cost size and speed. The emulator runs the same code with them.
    tool.setStrict(false);
    // TeaVM's own minifier renames parameters into the variables of a @JSBody. esbuild minifies.
    tool.setObfuscated(false);
    tool.getTransformers().add(ClampCasts.class.getName());
    tool.setSourceMapsFileGenerated(true);
    tool.setClassLoader(CLASSES);
    tool.setClassPath(classPath());
    tool.setMainClass(mainClass);
    tool.setTargetDirectory(output.getParent().toFile());
    tool.setTargetFileName(output.getFileName().toString());
    tool.generate();
    if (!tool.getProblemProvider().getSevereProblems().isEmpty()) {
      TeaVMProblemRenderer.describeProblems(
          tool.getDependencyInfo().getCallGraph(),
          tool.getProblemProvider(),
          new ConsoleTeaVMToolLog(false));
      Files.deleteIfExists(output);
      System.exit(1);
    }
    List<String> used = new ArrayList<>();
    for (String reached : tool.getDependencyInfo().getReachableClasses()) {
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
    sum.update(Files.readAllBytes(Path.of("src/build/CompileEntries.java")));
    for (String resource : resources) {
      try (var in = CLASSES.getResourceAsStream(resource)) {
        sum.update(in == null ? new byte[1] : in.readAllBytes());
      }
    }
    return Long.toHexString(sum.getValue());
  }

  private static Path inputsOf(Path output) {
    return output.resolveSibling(output.getFileName() + ".inputs");
  }

  private static List<File> classPath() {
    String[] paths = System.getProperty("java.class.path").split(File.pathSeparator);
    return List.of(paths).stream().map(File::new).toList();
  }

  /**
   * Java casts a double that is too large for an int to the nearest int, and TeaVM's {@code x | 0}
   * wraps it around. This clamps it first. {@code compact/runtime.js} mends the cast to a long.
   */
  public static final class ClampCasts implements ClassHolderTransformer {
    @Override
    public void transformClass(ClassHolder type, ClassHolderTransformerContext context) {
      for (MethodHolder method : type.getMethods()) {
        if (method.hasProgram()) {
          method.getProgram().getBasicBlocks().forEach(ClampCasts::clampIn);
        }
      }
    }

    private static void clampIn(BasicBlock block) {
      for (Instruction instruction : block) {
        if (instruction instanceof CastNumberInstruction cast
            && cast.getSourceType() == NumericOperandType.DOUBLE
            && cast.getTargetType() == NumericOperandType.INT) {
          limit(cast, "min", Integer.MAX_VALUE);
          limit(cast, "max", Integer.MIN_VALUE);
        }
      }
    }

    /** Turns {@code (int) x} into {@code (int) Math.method(x, bound)}. */
    private static void limit(CastNumberInstruction cast, String method, double bound) {
      DoubleConstantInstruction constant = new DoubleConstantInstruction();
      constant.setConstant(bound);
      constant.setReceiver(cast.getProgram().createVariable());
      InvokeInstruction call = new InvokeInstruction();
      call.setType(InvocationType.SPECIAL);
      call.setMethod(
          new MethodReference(Math.class, method, double.class, double.class, double.class));
      call.setArguments(cast.getValue(), constant.getReceiver());
      call.setReceiver(cast.getProgram().createVariable());
      for (Instruction added : List.of(constant, call)) {
        added.setLocation(cast.getLocation());
        cast.insertPrevious(added);
      }
      cast.setValue(call.getReceiver());
    }
  }
}
