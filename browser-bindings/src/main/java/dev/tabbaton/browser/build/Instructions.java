package dev.tabbaton.browser.build;

import dev.tabbaton.browser.jdk.ObjectMethods;
import dev.tabbaton.browser.jdk.StringMethods;
import java.util.Iterator;
import org.teavm.model.AnnotationHolder;
import org.teavm.model.BasicBlock;
import org.teavm.model.Instruction;
import org.teavm.model.InvokeDynamicInstruction;
import org.teavm.model.MethodHolder;
import org.teavm.model.MethodReference;
import org.teavm.model.RuntimeConstant;
import org.teavm.model.ValueType;
import org.teavm.model.Variable;
import org.teavm.model.instructions.AssignInstruction;
import org.teavm.model.instructions.CastNumberInstruction;
import org.teavm.model.instructions.DoubleConstantInstruction;
import org.teavm.model.instructions.InvocationType;
import org.teavm.model.instructions.InvokeInstruction;
import org.teavm.model.instructions.NumericOperandType;
import org.teavm.model.instructions.StringConstantInstruction;

/** Changes the instructions that TeaVM would compile wrongly, or at needless length. */
final class Instructions {
  private static final ValueType STRING = ValueType.parse(String.class);

  // What stands for an argument and for a constant in a recipe of StringConcatFactory.
  private static final String ARGUMENT = "\1";
  private static final String CONSTANT = "\2";

  private Instructions() {}

  static void rewrite(MethodHolder method) {
    refuseData(method);
    if (!method.hasProgram()) {
      return;
    }
    for (BasicBlock block : method.getProgram().getBasicBlocks()) {
      for (Instruction instruction : block) {
        if (instruction instanceof CastNumberInstruction cast
            && cast.getSourceType() == NumericOperandType.DOUBLE
            && cast.getTargetType() == NumericOperandType.INT) {
          // Java casts a double that is too large to the nearest int, and TeaVM's `x | 0` wraps it
          // around. compact/runtime.js mends the cast to a long.
          limit(cast, "min", Integer.MAX_VALUE);
          limit(cast, "max", Integer.MIN_VALUE);
        } else if (instruction instanceof InvokeDynamicInstruction call
            && call.getBootstrapMethod().getName().equals("makeConcatWithConstants")) {
          concatenate(call);
        } else if (instruction instanceof InvokeInstruction call) {
          avoidReflection(method, call);
        }
      }
    }
  }

  /** {@code compact/arrays.js} takes every {@code .data} for the inside of a Java array. */
  private static void refuseData(MethodHolder method) {
    AnnotationHolder body = method.getAnnotations().get("org.teavm.jso.JSBody");
    if (body != null
        && method.getOwnerName().startsWith("dev.tabbaton.")
        && body.getValue("script").getString().matches("(?s).*\\.data\\b.*")) {
      throw new IllegalStateException(method.getReference() + " must write .data as ['data'].");
    }
  }

  private static void avoidReflection(MethodHolder caller, InvokeInstruction call) {
    MethodReference callee = call.getMethod();
    switch (callee.getClassName() + "." + callee.getName()) {
      case "java.lang.System.arraycopy" ->
          call.setMethod(
              new MethodReference(callee.getClassName(), "fastArraycopy", callee.getSignature()));
      case "java.lang.Enum.valueOf" -> {
        ValueType constants = ValueType.arrayOf(caller.getResultType());
        Variable all = call(call, new MethodReference(caller.getOwnerName(), "values", constants));
        call.setMethod(
            new MethodReference(
                ObjectMethods.class, "named", Enum[].class, String.class, Enum.class));
        call.setArguments(all, call.getArguments().get(1));
      }
      default -> {}
    }
  }

  /** Turns {@code (int) x} into {@code (int) Math.method(x, bound)}. */
  private static void limit(CastNumberInstruction cast, String method, double bound) {
    DoubleConstantInstruction constant = new DoubleConstantInstruction();
    constant.setConstant(bound);
    constant.setReceiver(insert(constant, cast));
    MethodReference clamp =
        new MethodReference(Math.class, method, double.class, double.class, double.class);
    cast.setValue(call(cast, clamp, cast.getValue(), constant.getReceiver()));
  }

  /** Joins the parts with JavaScript's {@code +}, where TeaVM would fill a builder. */
  private static void concatenate(InvokeDynamicInstruction concat) {
    Iterator<RuntimeConstant> constants = concat.getBootstrapArguments().iterator();
    String[] parts = constants.next().getString().split("(?=[\1\2])|(?<=[\1\2])", -1);
    // It starts from a constant, because JavaScript would add two numbers or nulls.
    Variable text = null;
    int next = 0;
    for (String part : parts) {
      if (part.equals(ARGUMENT)) {
        Variable start = text == null ? constant(concat, "") : text;
        ValueType type = concat.getMethod().parameterType(next);
        text = plus(concat, start, concat.getArguments().get(next++), type);
      } else if (!part.isEmpty()) {
        Variable fixed =
            constant(concat, part.equals(CONSTANT) ? constants.next().getString() : part);
        text = text == null ? fixed : plus(concat, text, fixed, STRING);
      }
    }
    AssignInstruction result = new AssignInstruction();
    result.setAssignee(text);
    result.setReceiver(concat.getReceiver());
    result.setLocation(concat.getLocation());
    concat.replace(result);
  }

  private static Variable plus(Instruction at, Variable text, Variable value, ValueType type) {
    ValueType taken = type;
    if (type == ValueType.BYTE || type == ValueType.SHORT) {
      taken = ValueType.INTEGER;
    }
    if (taken == ValueType.INTEGER || taken.equals(STRING)) {
      String owner = StringMethods.class.getName();
      return call(at, new MethodReference(owner, "plus", STRING, taken, STRING), text, value);
    }
    taken = type instanceof ValueType.Primitive ? type : ValueType.parse(Object.class);
    MethodReference valueOf = new MethodReference("java.lang.String", "valueOf", taken, STRING);
    return plus(at, text, call(at, valueOf, value), STRING);
  }

  private static Variable constant(Instruction at, String text) {
    StringConstantInstruction constant = new StringConstantInstruction();
    constant.setConstant(text);
    constant.setReceiver(insert(constant, at));
    return constant.getReceiver();
  }

  private static Variable call(Instruction at, MethodReference method, Variable... arguments) {
    InvokeInstruction call = new InvokeInstruction();
    call.setType(InvocationType.SPECIAL);
    call.setMethod(method);
    call.setArguments(arguments);
    call.setReceiver(insert(call, at));
    return call.getReceiver();
  }

  /** Puts {@code added} before {@code at}, and gives a variable for its result. */
  private static Variable insert(Instruction added, Instruction at) {
    added.setLocation(at.getLocation());
    at.insertPrevious(added);
    return at.getProgram().createVariable();
  }
}
