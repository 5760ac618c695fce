package dev.tabbaton.jdk;

import dev.tabbaton.jdk.Uses.Call;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.teavm.asm.ClassReader;
import org.teavm.asm.ClassWriter;
import org.teavm.asm.Handle;
import org.teavm.asm.Opcodes;
import org.teavm.asm.Type;
import org.teavm.asm.tree.AbstractInsnNode;
import org.teavm.asm.tree.ClassNode;
import org.teavm.asm.tree.InvokeDynamicInsnNode;
import org.teavm.asm.tree.LdcInsnNode;
import org.teavm.asm.tree.MethodInsnNode;
import org.teavm.asm.tree.MethodNode;

/**
 * What the probes really ask of the JDK. It runs a copy of them that reports each use, since only a
 * run shows which receiver a call through an interface had. The dice and the log do not report.
 */
public final class Exercised extends ClassLoader {
  private static final String SELF = Type.getInternalName(Exercised.class);
  private static final Handle LINK =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          SELF,
          "link",
          MethodType.methodType(
                  CallSite.class,
                  MethodHandles.Lookup.class,
                  String.class,
                  MethodType.class,
                  MethodHandle.class,
                  int.class)
              .toMethodDescriptorString(),
          false);

  private final Set<String> seen = new HashSet<>();
  private final List<Call> calls = new ArrayList<>();

  /** The name of each container that came from a factory, or is a view. */
  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();

  private static Exercised running;

  private Exercised() {
    super(Exercised.class.getClassLoader());
  }

  /** The names of the uses in one run of the allowed probes. */
  static Set<String> by(int seed) throws ReflectiveOperationException {
    running = new Exercised();
    try {
      running
          .loadClass(Probes.class.getName())
          .getMethod("log", int.class, boolean.class)
          .invoke(null, seed, false);
      return running.seen;
    } finally {
      running = null;
    }
  }

  /** The probes' copy calls this before each use. */
  public static void saw(String use) {
    running.seen.add(use);
  }

  /** The probes' copy links each call that has a container for its receiver or its result here. */
  public static CallSite link(
      MethodHandles.Lookup caller, String name, MethodType type, MethodHandle target, int call)
      throws ReflectiveOperationException {
    MethodType watching =
        MethodType.methodType(Object.class, Call.class, MethodHandle.class, Object[].class);
    MethodHandle watch = MethodHandles.lookup().findVirtual(Exercised.class, "watch", watching);
    MethodHandle spread =
        target
            .asFixedArity()
            .asType(type.generic())
            .asSpreader(Object[].class, type.parameterCount());
    return new ConstantCallSite(
        MethodHandles.insertArguments(watch, 0, running, running.calls.get(call), spread)
            .asCollector(Object[].class, type.parameterCount())
            .asType(type));
  }

  Object watch(Call call, MethodHandle target, Object[] arguments) throws Throwable {
    String receiver = call.dispatches() ? nameOf(arguments[0]) : "";
    if (call.dispatches()) {
      seen.add(call.on(receiver));
    }
    Object result = (Object) target.invokeExact(arguments);
    if (Uses.isContainer(call.result())) {
      names.put(result, call.dispatches() ? call.viewOf(receiver) : call.name());
    } else if (result instanceof Map.Entry && receiver.endsWith(".entrySet().iterator()")) {
      names.put(result, call.on(receiver));
    }
    return result;
  }

  private String nameOf(Object receiver) {
    Class<?> type = receiver.getClass();
    while (!Uses.isOfJdk(type)) {
      type = type.getSuperclass();
    }
    return names.getOrDefault(receiver, type.getSimpleName());
  }

  /** The whole package is loaded again, as the probes use its package-private classes. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(Probes.class.getPackageName()) || name.equals(Exercised.class.getName())) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    ClassNode type = new ClassNode();
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      new ClassReader(in).accept(type, 0);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    if (type.sourceFile.matches("\\w+Probes\\.java")) {
      type.methods.forEach(this::instrument);
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    byte[] bytes = writer.toByteArray();
    return defineClass(name, bytes, 0, bytes.length);
  }

  private void instrument(MethodNode method) {
    Map<AbstractInsnNode, List<String>> uses = Uses.othersIn(method);
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      // A method reference does not count, as making one does not call it.
      Call call = instruction instanceof MethodInsnNode ? Uses.callAt(instruction) : null;
      if (call != null) {
        uses.get(instruction).add(call.name());
      }
      for (String use : uses.get(instruction)) {
        method.instructions.insertBefore(instruction, new LdcInsnNode(use));
        method.instructions.insertBefore(
            instruction,
            new MethodInsnNode(Opcodes.INVOKESTATIC, SELF, "saw", "(Ljava/lang/String;)V"));
      }
      if (call != null
          && instruction.getOpcode() != Opcodes.INVOKESPECIAL
          && (call.dispatches() || Uses.isContainer(call.result()))) {
        method.instructions.set(instruction, watched((MethodInsnNode) instruction, call));
      }
    }
  }

  private AbstractInsnNode watched(MethodInsnNode original, Call call) {
    int virtual = original.itf ? Opcodes.H_INVOKEINTERFACE : Opcodes.H_INVOKEVIRTUAL;
    int kind = call.isStatic() ? Opcodes.H_INVOKESTATIC : virtual;
    Handle target = new Handle(kind, original.owner, original.name, original.desc, original.itf);
    String receiver = call.isStatic() ? "" : "L" + original.owner + ";";
    calls.add(call);
    return new InvokeDynamicInsnNode(
        "call", "(" + receiver + original.desc.substring(1), LINK, target, calls.size() - 1);
  }
}
