package dev.tabbaton.browser.build;

import dev.tabbaton.browser.jdk.ArrayList;
import dev.tabbaton.browser.jdk.ArrayMethods;
import dev.tabbaton.browser.jdk.HashMap;
import dev.tabbaton.browser.jdk.HashSet;
import dev.tabbaton.browser.jdk.LinkedHashMap;
import dev.tabbaton.browser.jdk.LinkedHashSet;
import dev.tabbaton.browser.jdk.ListMethods;
import dev.tabbaton.browser.jdk.ObjectMethods;
import dev.tabbaton.browser.jdk.Replaces;
import dev.tabbaton.browser.jdk.StringMethods;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.teavm.model.BasicBlock;
import org.teavm.model.ClassHolder;
import org.teavm.model.ClassHolderSource;
import org.teavm.model.ElementModifier;
import org.teavm.model.MethodHolder;
import org.teavm.model.MethodReference;
import org.teavm.model.Program;
import org.teavm.model.ReferenceCache;
import org.teavm.model.ValueType;
import org.teavm.model.Variable;
import org.teavm.model.instructions.ExitInstruction;
import org.teavm.model.instructions.InvocationType;
import org.teavm.model.instructions.InvokeInstruction;
import org.teavm.parsing.ClassRefsRenamer;

/** Gives TeaVM its classes, with those of the {@code jdk} package in place of the JDK's. */
final class ShippedClasses implements ClassHolderSource {
  private static final String OURS = HashMap.class.getPackageName();

  /** Each stands in for the class of the same name in {@code java.util}. */
  private static final List<Class<?>> CLASSES =
      List.of(
          ArrayList.class, HashMap.class, LinkedHashMap.class, HashSet.class, LinkedHashSet.class);

  private static final List<Method> METHODS =
      Stream.of(ArrayMethods.class, ListMethods.class, ObjectMethods.class, StringMethods.class)
          .flatMap(holder -> Stream.of(holder.getMethods()))
          .filter(method -> method.isAnnotationPresent(Replaces.class))
          .toList();

  private final ClassHolderSource source;
  private final ClassRefsRenamer renamer;

  ShippedClasses(ClassHolderSource source, ReferenceCache references) {
    this.source = source;
    renamer = new ClassRefsRenamer(references, ShippedClasses::shippedName);
  }

  @Override
  public @Nullable ClassHolder get(String name) {
    String ours = name.replace("java.util", OURS);
    ClassHolder type = source.get(shippedName(ours).equals(name) ? ours : name);
    if (type == null) {
      return null;
    }
    if (type.getName().startsWith(OURS)) {
      type = renamer.rename(type);
    }
    for (Method method : METHODS) {
      if (method.getAnnotation(Replaces.class).value().getName().equals(name)) {
        replace(type, method);
      }
    }
    type.getMethods().forEach(Instructions::rewrite);
    return type;
  }

  private static String shippedName(String name) {
    boolean standsIn = CLASSES.stream().anyMatch(type -> type.getName().equals(name));
    return standsIn ? name.replace(OURS, "java.util") : name;
  }

  /** Makes the method of the same name and parameters call {@code ours}. */
  private static void replace(ClassHolder type, Method ours) {
    List<ValueType> wanted = Stream.of(ours.getParameterTypes()).map(ValueType::parse).toList();
    MethodHolder theirs =
        type.getMethods().stream()
            .filter(each -> each.getName().equals(ours.getName()) && inputs(each).equals(wanted))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException(ours + " replaces nothing."));
    Program program = new Program();
    // A program's first variable is its receiver, even where it has none.
    if (theirs.hasModifier(ElementModifier.STATIC)) {
      program.createVariable();
    }
    InvokeInstruction call = new InvokeInstruction();
    call.setType(InvocationType.SPECIAL);
    call.setMethod(reference(ours));
    call.setArguments(
        wanted.stream().map(each -> program.createVariable()).toArray(Variable[]::new));
    call.setReceiver(ours.getReturnType() == void.class ? null : program.createVariable());
    ExitInstruction exit = new ExitInstruction();
    exit.setValueToReturn(call.getReceiver());
    BasicBlock body = program.createBasicBlock();
    body.add(call);
    body.add(exit);
    theirs.setProgram(program);
  }

  private static List<ValueType> inputs(MethodHolder method) {
    Stream<ValueType> receiver =
        method.hasModifier(ElementModifier.STATIC)
            ? Stream.of()
            : Stream.of(ValueType.object(method.getOwnerName()));
    return Stream.concat(receiver, Stream.of(method.getParameterTypes())).toList();
  }

  private static MethodReference reference(Method method) {
    Class<?>[] signature =
        Stream.concat(Stream.of(method.getParameterTypes()), Stream.of(method.getReturnType()))
            .toArray(Class<?>[]::new);
    return new MethodReference(method.getDeclaringClass(), method.getName(), signature);
  }
}
