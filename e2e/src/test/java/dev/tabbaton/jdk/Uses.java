package dev.tabbaton.jdk;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.teavm.asm.Handle;
import org.teavm.asm.Opcodes;
import org.teavm.asm.Type;
import org.teavm.asm.tree.AbstractInsnNode;
import org.teavm.asm.tree.FieldInsnNode;
import org.teavm.asm.tree.InvokeDynamicInsnNode;
import org.teavm.asm.tree.MethodInsnNode;
import org.teavm.asm.tree.MethodNode;
import org.teavm.asm.tree.TryCatchBlockNode;
import org.teavm.asm.tree.TypeInsnNode;
import org.teavm.asm.util.Printer;

/**
 * Names what bytecode asks of the JDK, for the shipped code and the probes alike. It reads with the
 * ASM that TeaVM brings, since ArchUnit shows neither instructions nor what a concatenation joins.
 */
final class Uses {
  private static final List<Class<?>> CONTAINERS =
      List.of(Iterable.class, Map.class, Iterator.class, Map.Entry.class);
  private static final List<Class<?>> SHARED_BY_VALUES =
      List.of(Number.class, CharSequence.class, Comparable.class);

  /** A call to a constructor or method of the JDK, or a reference to one. */
  record Call(Class<?> owner, String method, String descriptor, boolean isStatic) {
    boolean constructs() {
      return method.equals("<init>");
    }

    /** Whether the code that runs depends on which of the JDK's classes the receiver has. */
    boolean dispatches() {
      return !isStatic && !constructs() && (isContainer(owner) || SHARED_BY_VALUES.contains(owner));
    }

    Class<?> result() {
      return constructs() ? owner : load(Type.getReturnType(descriptor));
    }

    String name() {
      return constructs()
          ? "new " + owner.getSimpleName() + parameters()
          : on(owner.getSimpleName());
    }

    /** Its name for one sort of receiver, such as {@code HashMap.values().clear()}. */
    String on(String receiver) {
      return receiver + "." + method + parameters();
    }

    /** The name of the view that it gives. A part of a part of a list is one more part. */
    String viewOf(String receiver) {
      return receiver.endsWith(on("")) ? receiver : on(receiver);
    }

    private String parameters() {
      return Stream.of(Type.getArgumentTypes(descriptor))
          .map(type -> load(type).getSimpleName())
          .collect(Collectors.joining(", ", "(", ")"));
    }
  }

  private Uses() {}

  static boolean isContainer(Class<?> type) {
    return CONTAINERS.stream().anyMatch(container -> container.isAssignableFrom(type));
  }

  static boolean isOfJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  /** The JDK's method that the instruction calls or refers to, or null. */
  static Call callAt(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return resolve(call.owner, call.name, call.desc, call.getOpcode() == Opcodes.INVOKESTATIC);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda
        && lambda.bsm.getOwner().endsWith("/LambdaMetafactory")) {
      Handle target = (Handle) lambda.bsmArgs[1];
      boolean isStatic = target.getTag() == Opcodes.H_INVOKESTATIC;
      return resolve(target.getOwner(), target.getName(), target.getDesc(), isStatic);
    }
    return null;
  }

  /** All but the calls: arithmetic, casts, tests of type, constants, and what javac generates. */
  static Map<AbstractInsnNode, List<String>> othersIn(MethodNode method) {
    Map<AbstractInsnNode, List<String>> uses = new HashMap<>();
    for (AbstractInsnNode instruction : method.instructions) {
      uses.put(instruction, new ArrayList<>(othersAt(instruction)));
    }
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      AbstractInsnNode first = block.handler;
      while (first.getOpcode() < 0) {
        first = first.getNext();
      }
      Class<?> caught = block.type == null ? null : load(Type.getObjectType(block.type));
      // javac guards a switch against an enum that has since changed, which no bundle can meet.
      if (caught != null && isOfJdk(caught) && caught != NoSuchFieldError.class) {
        uses.get(first).add("catch (" + caught.getSimpleName() + ")");
      }
    }
    return uses;
  }

  private static List<String> othersAt(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof InvokeDynamicInsnNode generated) {
      return generatedBy(generated);
    } else if (instruction instanceof FieldInsnNode field && field.owner.startsWith("java/")) {
      return List.of(load(Type.getObjectType(field.owner)).getSimpleName() + "." + field.name);
    } else if (instruction instanceof MethodInsnNode call && call.owner.startsWith("[")) {
      return List.of(sortOf(Type.getType(call.owner.substring(1))) + "[]." + call.name + "()");
    } else if (instruction instanceof TypeInsnNode test && opcode == Opcodes.INSTANCEOF) {
      Class<?> type = load(Type.getObjectType(test.desc));
      return isOfJdk(type) || type.isArray()
          ? List.of("instanceof " + type.getSimpleName())
          : List.of();
    }
    boolean computes =
        (opcode >= Opcodes.IADD && opcode <= Opcodes.DCMPG)
            || (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
            || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE)
            || opcode == Opcodes.TABLESWITCH
            || opcode == Opcodes.LOOKUPSWITCH
            || opcode == Opcodes.MONITORENTER
            || opcode == Opcodes.MULTIANEWARRAY;
    return computes
        ? List.of("the instruction " + Printer.OPCODES[opcode].toLowerCase(Locale.ROOT))
        : List.of();
  }

  private static List<String> generatedBy(InvokeDynamicInsnNode site) {
    String factory = load(Type.getObjectType(site.bsm.getOwner())).getSimpleName();
    return switch (factory) {
      case "StringConcatFactory" ->
          Stream.of(Type.getArgumentTypes(site.desc))
              .map(type -> "concatenation of " + sortOf(type))
              .toList();
      case "ObjectMethods" ->
          Stream.of(site.bsmArgs)
              .filter(Handle.class::isInstance)
              .map(field -> sortOf(Type.getType(((Handle) field).getDesc())))
              .map(sort -> "a record's " + site.name + "() with a field of " + sort)
              .toList();
      default -> List.of(factory + "." + site.bsm.getName());
    };
  }

  private static String sortOf(Type type) {
    return type.getSort() >= Type.ARRAY ? "Object" : type.getClassName();
  }

  /** Finds the JDK's methods that our own classes inherit too, such as an enum's {@code name}. */
  private static Call resolve(String ownerName, String name, String descriptor, boolean isStatic) {
    Class<?> owner = load(Type.getObjectType(ownerName));
    // A collection keeps the type that it is called by, which narrows what the receiver can be.
    if (!name.equals("<init>") && !owner.isArray() && !(isOfJdk(owner) && isContainer(owner))) {
      owner = declarer(owner, name, descriptor);
    }
    return isOfJdk(owner) ? new Call(owner, name, descriptor, isStatic) : null;
  }

  private static Class<?> declarer(Class<?> owner, String name, String descriptor) {
    Stream<Method> ofClasses =
        Stream.<Class<?>>iterate(owner, type -> type != null, Class::getSuperclass)
            .flatMap(type -> Stream.of(type.getDeclaredMethods()));
    return Stream.concat(ofClasses, Stream.of(owner.getMethods()))
        .filter(each -> each.getName().equals(name))
        .filter(each -> Type.getMethodDescriptor(each).equals(descriptor))
        .findFirst()
        .<Class<?>>map(Method::getDeclaringClass)
        // What is called on an interface and is not in it belongs to every object.
        .orElse(Object.class);
  }

  private static Class<?> load(Type type) {
    return MethodType.fromMethodDescriptorString(
            "()" + type.getDescriptor(), Uses.class.getClassLoader())
        .returnType();
  }
}
