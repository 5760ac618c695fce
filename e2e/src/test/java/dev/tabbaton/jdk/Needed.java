package dev.tabbaton.jdk;

import dev.tabbaton.jdk.Uses.Call;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.teavm.asm.ClassReader;
import org.teavm.asm.Opcodes;
import org.teavm.asm.Type;
import org.teavm.asm.tree.AbstractInsnNode;
import org.teavm.asm.tree.ClassNode;
import org.teavm.asm.tree.InsnNode;
import org.teavm.asm.tree.LineNumberNode;
import org.teavm.asm.tree.MethodInsnNode;
import org.teavm.asm.tree.MethodNode;
import org.teavm.asm.tree.analysis.Analyzer;
import org.teavm.asm.tree.analysis.AnalyzerException;
import org.teavm.asm.tree.analysis.Frame;
import org.teavm.asm.tree.analysis.SourceInterpreter;
import org.teavm.asm.tree.analysis.SourceValue;

/**
 * All that some classes may ask of the JDK. A call through an interface counts once for each sort
 * of receiver that any of the classes makes: {@code list.get(i)} is {@code ArrayList.get(int)}, and
 * {@code List.of(Object).get(int)}, and so on.
 */
final class Needed {
  /** How far a receiver is followed back through views, as in {@code map.values().iterator()}. */
  private static final int VIEWS = 3;

  /** No probe could find an entry in this. */
  private static final String ALWAYS_EMPTY = "Map.of()";

  /** {@code sources} are the instructions in the same method that the receiver can come from. */
  private record Site(Call call, Set<AbstractInsnNode> sources, String place) {}

  private final Map<String, Set<String>> places = new TreeMap<>();
  private final Map<AbstractInsnNode, Site> sites = new HashMap<>();
  private final Map<String, Class<?>> receivers = new HashMap<>(Map.of("String", String.class));

  private Needed() {}

  /** The places in the source of each use, by its name. */
  static Map<String, Set<String>> by(List<byte[]> classFiles) throws AnalyzerException {
    Needed needed = new Needed();
    for (byte[] bytes : classFiles) {
      ClassNode type = new ClassNode();
      new ClassReader(bytes).accept(type, 0);
      for (MethodNode method : type.methods) {
        needed.read(type, method);
      }
    }
    // A view of a receiver is one more receiver, which may have views of its own.
    int known;
    do {
      known = needed.receivers.size();
      needed.sites.values().forEach(needed::learnResults);
    } while (needed.receivers.size() > known);
    needed.sites.values().forEach(needed::needCall);
    return needed.places;
  }

  private void read(ClassNode type, MethodNode method) throws AnalyzerException {
    Frame<SourceValue>[] frames = new Analyzer<>(new Sources()).analyze(type.name, method);
    Map<AbstractInsnNode, List<String>> others = Uses.othersIn(method);
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      line = instruction instanceof LineNumberNode number ? number.line : line;
      String place = type.sourceFile + ":" + line;
      others.get(instruction).forEach(use -> need(use, place));
      Call call = Uses.callAt(instruction);
      if (call != null) {
        Set<AbstractInsnNode> sources = Set.of(Sources.UNKNOWN);
        if (call.dispatches() && instruction instanceof MethodInsnNode) {
          Frame<SourceValue> frame = frames[method.instructions.indexOf(instruction)];
          int arguments = Type.getArgumentCount(call.descriptor());
          sources = frame.getStack(frame.getStackSize() - arguments - 1).insns;
        }
        sites.put(instruction, new Site(call, sources, place));
      }
    }
  }

  private void learnResults(Site site) {
    Class<?> type = site.call.result();
    if (Uses.isContainer(type)) {
      for (String name : resultsOf(site, VIEWS)) {
        receivers.put(name, type);
        if (name.endsWith(".entrySet()") && !name.startsWith(ALWAYS_EMPTY)) {
          receivers.put(name + ".iterator().next()", Map.Entry.class);
        }
      }
    } else if (Uses.isOfJdk(type)
        && (site.call.constructs() || Modifier.isFinal(type.getModifiers()))) {
      receivers.put(type.getSimpleName(), type);
    }
  }

  /** The names of the containers that the call can give. */
  private List<String> resultsOf(Site site, int views) {
    Call call = site.call;
    if (call.dispatches()) {
      return receiversOf(site, views).stream().map(call::viewOf).toList();
    }
    return List.of(call.constructs() ? call.owner().getSimpleName() : call.name());
  }

  /** A receiver that the same method has just made is known. Any other could be of any sort. */
  private List<String> receiversOf(Site site, int views) {
    List<String> found = new ArrayList<>();
    for (AbstractInsnNode source : site.sources) {
      Site maker = sites.get(source);
      if (maker != null
          && source instanceof MethodInsnNode
          && views > 0
          && Uses.isContainer(maker.call.result())) {
        found.addAll(resultsOf(maker, views - 1));
      } else {
        receivers.forEach(
            (name, type) -> {
              if (site.call.owner().isAssignableFrom(type)) {
                found.add(name);
              }
            });
      }
    }
    return found;
  }

  private void needCall(Site site) {
    List<String> sorts = site.call.dispatches() ? receiversOf(site, VIEWS) : List.of();
    if (sorts.isEmpty()) {
      need(site.call.name(), site.place);
    }
    sorts.forEach(receiver -> need(site.call.on(receiver), site.place));
  }

  private void need(String use, String place) {
    places.computeIfAbsent(use, any -> new TreeSet<>()).add(place);
  }

  /** Follows a value through local variables to the instruction that made it. */
  private static final class Sources extends SourceInterpreter {
    static final AbstractInsnNode UNKNOWN = new InsnNode(Opcodes.NOP);

    Sources() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      return new SourceValue(type.getSize(), UNKNOWN);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }
  }
}
