package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The default arguments of a Kotlin constructor. They are compiled into a second constructor, which
 * takes a bit for each parameter and starts with {@code if ((mask & bit) != 0) parameter = ...} for
 * each that has a default.
 */
final class KotlinDefaults {
  private final Class<?> type;
  private final List<Field> properties;
  private final int masks;
  private final @Nullable Constructor<?> masked;

  /** The parameter in each local variable. A long or a double takes two, and the first is this. */
  private final List<Integer> variables = new ArrayList<>(List.of(-1));

  private final Map<Integer, MethodNode> expressions = new HashMap<>();

  KotlinDefaults(Constructor<?> primary, List<Field> properties) {
    type = primary.getDeclaringClass();
    this.properties = properties;
    masks = (properties.size() + Integer.SIZE - 1) / Integer.SIZE;
    List<Type> parameters = new ArrayList<>();
    for (Class<?> parameter : primary.getParameterTypes()) {
      variables.addAll(Collections.nCopies(Type.getType(parameter).getSize(), parameters.size()));
      parameters.add(Type.getType(parameter));
    }
    parameters.addAll(Collections.nCopies(masks, Type.INT_TYPE));
    parameters.add(Type.getObjectType("kotlin/jvm/internal/DefaultConstructorMarker"));
    String descriptor = Type.getMethodDescriptor(Type.VOID_TYPE, parameters.toArray(Type[]::new));
    masked =
        Arrays.stream(type.getDeclaredConstructors())
            .filter(constructor -> Type.getConstructorDescriptor(constructor).equals(descriptor))
            .findFirst()
            .orElse(null);
    if (masked != null) {
      masked.setAccessible(true);
      ClassFiles.read(type).methods.stream()
          .filter(method -> method.name.equals("<init>") && method.desc.equals(descriptor))
          .forEach(this::split);
    }
  }

  /** Moves each default's instructions into a method that returns the value. */
  private void split(MethodNode constructor) {
    for (AbstractInsnNode instruction = constructor.instructions.getFirst();
        instruction != null;
        instruction = instruction.getNext()) {
      if (instruction instanceof JumpInsnNode skip
          && skip.getPrevious().getOpcode() == Opcodes.IAND
          && skip.getPrevious().getPrevious().getPrevious() instanceof VarInsnNode mask
          && mask.var >= variables.size()
          && mask.var < variables.size() + masks) {
        int index =
            (mask.var - variables.size()) * Integer.SIZE
                + Integer.numberOfTrailingZeros(constant(mask.getNext()));
        Type value = Type.getType(properties.get(index).getType());
        MethodNode code = new MethodNode();
        code.desc = Type.getMethodDescriptor(value);
        while (!skip.label.equals(code.instructions.getLast())) {
          AbstractInsnNode next = skip.getNext();
          constructor.instructions.remove(next);
          code.instructions.add(next);
        }
        code.visitVarInsn(value.getOpcode(Opcodes.ILOAD), variables.indexOf(index));
        code.visitInsn(value.getOpcode(Opcodes.IRETURN));
        code.tryCatchBlocks =
            constructor.tryCatchBlocks.stream()
                .filter(block -> code.instructions.contains(block.start))
                .toList();
        expressions.put(index, code);
      }
    }
  }

  private static int constant(AbstractInsnNode push) {
    if (push instanceof LdcInsnNode large) {
      return (Integer) large.cst;
    }
    return push instanceof IntInsnNode small ? small.operand : push.getOpcode() - Opcodes.ICONST_0;
  }

  /** Returns what works out a parameter's default, or null if it has none. */
  @Nullable Supplier<@Nullable Object> of(int index, boolean nullable) {
    MethodNode code = expressions.get(index);
    if (code == null) {
      return null;
    }
    return () -> {
      Object value =
          DefaultExpression.evaluate(
              type,
              code,
              load -> otherProperty(index, load),
              Reflection.name(type) + "." + properties.get(index).getName());
      // A collection is empty when it is left out anyway, and a block could have no default.
      boolean empty =
          (value instanceof Collection<?> items && items.isEmpty())
              || (value instanceof Map<?, ?> entries && entries.isEmpty());
      return empty && !nullable ? null : value;
    };
  }

  private Optional<String> otherProperty(int index, VarInsnNode load) {
    return load.var < variables.size() && variables.get(load.var) != index
        ? Optional.of(properties.get(variables.get(load.var)).getName())
        : Optional.empty();
  }

  /** Makes an instance whose parameters at {@code leftOut} take their defaults. */
  Object construct(Object[] arguments, List<Integer> leftOut) throws ReflectiveOperationException {
    int[] bits = new int[masks];
    leftOut.forEach(index -> bits[index / Integer.SIZE] |= 1 << (index % Integer.SIZE));
    Object[] all = Arrays.copyOf(arguments, arguments.length + masks + 1);
    for (int i = 0; i < masks; i++) {
      all[arguments.length + i] = bits[i];
    }
    return requireNonNull(masked).newInstance(all);
  }
}
