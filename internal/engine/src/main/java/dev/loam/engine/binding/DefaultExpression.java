package dev.loam.engine.binding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Works out a default that a model's own code gives. An instance cannot be made for it, because the
 * model may refuse any values that Loam invents for its other members. So the default's code is
 * copied into a class of its own, and run there.
 */
final class DefaultExpression {
  private DefaultExpression() {}

  /**
   * Returns the value of some code from {@code owner}.
   *
   * @param code whose descriptor has no parameters
   * @param member names the other member that an instruction reads, if it reads one
   * @throws DefinitionException if the value is not a constant
   */
  static @Nullable Object evaluate(
      Class<?> owner,
      MethodNode code,
      Function<VarInsnNode, Optional<String>> member,
      String place) {
    String mend =
        "make it "
            + (KotlinStructure.isKotlin(owner) ? "nullable" : "an Optional")
            + " and choose the value in the resource";
    for (AbstractInsnNode instruction : code.instructions) {
      if (instruction instanceof VarInsnNode variable && variable.getOpcode() <= Opcodes.ALOAD) {
        Optional<String> other = member.apply(variable);
        if (other.isPresent()) {
          throw new DefinitionException(
              place,
              "its default depends on " + other.get() + ", which a plan may not know; " + mend);
        }
      }
    }
    Optional<String> varying = new VaryingCalls(owner).in(code.instructions);
    if (varying.isPresent()) {
      throw new DefinitionException(
          place,
          "its default uses "
              + varying.get()
              + ", so it can differ between runs and machines; make it a constant, use"
              + " @FromEnvironment, or "
              + mend);
    }
    try {
      return call(
          fullAccess(owner)
              .defineHiddenClass(
                  classWith(code, owner, "$LoamDefault"), true, Lookup.ClassOption.NESTMATE)
              .lookupClass());
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new DefinitionException(
          place,
          "its default threw "
              + (e instanceof InvocationTargetException ? e.getCause() : e)
              + "; make it a constant");
    }
  }

  /**
   * The code may use private constants, so its class must be a nestmate. Only a lookup that was
   * made under the owner's own class loader can define one.
   */
  private static synchronized Lookup fullAccess(Class<?> owner)
      throws ReflectiveOperationException {
    String suffix = "$LoamLookup";
    Lookup fromOutside = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
    Class<?> neighbour;
    try {
      neighbour = fromOutside.findClass(owner.getName() + suffix);
    } catch (ClassNotFoundException firstUse) {
      MethodNode code = new MethodNode();
      code.desc = Type.getMethodDescriptor(Type.getType(Lookup.class));
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          Type.getInternalName(MethodHandles.class),
          "lookup",
          code.desc,
          false);
      code.visitInsn(Opcodes.ARETURN);
      neighbour = fromOutside.defineClass(classWith(code, owner, suffix));
    }
    return MethodHandles.privateLookupIn(owner, (Lookup) call(neighbour));
  }

  private static Object call(Class<?> made) throws ReflectiveOperationException {
    Method method = made.getDeclaredMethod("get");
    method.setAccessible(true);
    return method.invoke(null);
  }

  private static byte[] classWith(MethodNode code, Class<?> owner, String suffix) {
    ClassWriter writer =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected ClassLoader getClassLoader() {
            return owner.getClassLoader();
          }
        };
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_SYNTHETIC,
        Type.getInternalName(owner) + suffix,
        null,
        "java/lang/Object",
        null);
    MethodNode get = new MethodNode(Opcodes.ACC_STATIC, "get", code.desc, null, null);
    get.instructions = code.instructions;
    get.tryCatchBlocks = code.tryCatchBlocks;
    get.accept(writer);
    return writer.toByteArray();
  }
}
