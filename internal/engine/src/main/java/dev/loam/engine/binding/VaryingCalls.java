package dev.loam.engine.binding;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds what could make some code give another value in another run. Running it twice would miss
 * the environment, so this follows its calls, lambdas and static fields down to the standard
 * libraries, whose members it knows by name.
 */
final class VaryingCalls {
  private static final Pattern STANDARD =
      Pattern.compile(
          "(\\[|javax?/|jdk/|kotlin/|com/google/common/|org/slf4j/|dev/loam/(api|schema)/).*");

  private static final Pattern FUNCTION =
      Pattern.compile("java/util/function/.*|.*/(Callable|Supplier|Function\\d*)");
  private static final Pattern VARYING =
      Pattern.compile(
          String.join(
              "|",
              // Chance.
              ".*(?i:random|shuffle).*|.*Generator\\..*|kotlin/uuid/.*\\.generate.*",
              // The clock.
              ".*\\.(now|markNow|dateNow)(-.*)?|java/time/(Clock|InstantSource)\\.(system|tick).*",
              "java/util/(Date|GregorianCalendar)\\.<init>\\(\\)|java/util/Calendar\\.getInstance",
              // The environment, properties and the process.
              "java/lang/(System\\.(?!arraycopy|lineSeparator)|Runtime\\.|Process|management/).*",
              "java/lang/(Thread\\.currentThread|(Integer|Long|Boolean)\\.get(Integer|Long|Boolean))",
              ".*(Locale|TimeZone)\\.getDefault|.*\\.(systemDefault|defaultCharset)",
              "java/util/(prefs/|concurrent/atomic/|ServiceLoader).*|kotlin/system/.*",
              "com/google/common/base/StandardSystemProperty\\..*",
              // The machine's files and network.
              "java/(nio/file/Files|io/File(InputStream|Reader))\\..*|kotlin/io/.*\\.read.*",
              "java/(io/File|nio/file/Path)\\.(getAbsolute|getCanonical|toAbsolute|toReal|exists).*",
              "kotlin/io/.*\\.absolute.*|java/net/(NetworkInterface\\.|InetAddress\\.getLocalHost).*",
              "java/net/(Server)?Socket\\..*|java/net/URL\\.open.*|java/net/http/HttpClient\\..*"));

  private final Class<?> from;
  private final Map<String, Optional<ClassNode>> files = new HashMap<>();
  private final Set<String> followed = new HashSet<>();
  private final Deque<AbstractInsnNode> pending = new ArrayDeque<>();
  private final List<String> found = new ArrayList<>();

  VaryingCalls(Class<?> from) {
    this.from = from;
  }

  /** Returns the name of the first such thing, as in {@code System.getenv}. */
  Optional<String> in(InsnList code) {
    code.forEach(pending::add);
    while (found.isEmpty() && !pending.isEmpty()) {
      AbstractInsnNode instruction = pending.remove();
      if (instruction instanceof MethodInsnNode call) {
        follow(call.owner, call.name, call.desc);
      } else if (instruction instanceof FieldInsnNode field
          && field.getOpcode() == Opcodes.GETSTATIC) {
        follow(field.owner, field.name, field.desc);
      } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
        for (Object argument : lambda.bsmArgs) {
          if (argument instanceof Handle body && body.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
            follow(body.getOwner(), body.getName(), body.getDesc());
          }
        }
      }
    }
    return found.stream().findFirst();
  }

  private void follow(String owner, String name, String descriptor) {
    String member = owner + "." + name;
    if (!followed.add(member + descriptor)) {
      return;
    }
    if (!STANDARD.matcher(owner).matches()) {
      files
          .computeIfAbsent(owner, any -> ClassFiles.find(from, owner))
          .ifPresent(file -> follow(file, name, descriptor));
    } else if (VARYING
        .matcher(name.equals("<init>") && descriptor.equals("()V") ? member + "()" : member)
        .matches()) {
      found.add(name.equals("<init>") ? "new " + simple(owner) : simple(owner) + "." + name);
    }
  }

  private void follow(ClassNode file, String name, String descriptor) {
    for (FieldNode field : file.fields) {
      if (field.name.equals(name) && field.desc.equals(descriptor)) {
        follow(file, field);
        return;
      }
    }
    for (MethodNode method : file.methods) {
      if (method.name.equals(name) && method.desc.equals(descriptor)) {
        // An anonymous class or a function is called through a supertype, so making one counts as
        // calling it.
        boolean function =
            file.outerClass != null
                || file.interfaces.stream().anyMatch(FUNCTION.asMatchPredicate());
        (function && name.equals("<init>") ? file.methods : List.of(method))
            .forEach(called -> called.instructions.forEach(pending::add));
        return;
      }
    }
    follow(file.superName, name, descriptor);
    file.interfaces.forEach(parent -> follow(parent, name, descriptor));
  }

  /** Follows only the field's own initializer, since the class's others may do as they like. */
  private void follow(ClassNode file, FieldNode field) {
    if ((field.access & Opcodes.ACC_FINAL) == 0) {
      found.add("the variable " + simple(file.name) + "." + field.name);
    }
    List<AbstractInsnNode> initializer = new ArrayList<>();
    for (MethodNode method : file.methods) {
      if (method.name.equals("<clinit>") && (field.access & Opcodes.ACC_ENUM) == 0) {
        for (AbstractInsnNode instruction : method.instructions) {
          initializer.add(instruction);
          if (instruction instanceof FieldInsnNode set && set.getOpcode() == Opcodes.PUTSTATIC) {
            if (set.name.equals(field.name)) {
              pending.addAll(initializer);
            }
            initializer.clear();
          }
        }
      }
    }
  }

  private static String simple(String internalName) {
    return internalName.substring(internalName.lastIndexOf('/') + 1).replace('$', '.');
  }
}
