package dev.borescope.internal.agent.instrument;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/** The methods that never get probes, whoever asks. */
final class Untouchable {
  /** Set by {@link VmCode#keepLibraryCalls}. */
  static volatile boolean libraryCallsAreKept;

  private Untouchable() {}

  /** Returns why a whole class is left alone, or null. */
  static @Nullable SkipReason reason(String className) {
    if (className.equals("java.lang.Object")
        || className.equals("jdk.internal.misc.Unsafe")
        || className.startsWith("dev.borescope.internal.boot.")) {
      return SkipReason.PROBES_NEED_IT;
    }
    if (className.startsWith("java.lang.VirtualThread")
        || className.startsWith("jdk.internal.vm.Continuation")) {
      return SkipReason.SWITCHES_THREADS;
    }
    return null;
  }

  /** Returns why a method has no bytecode, or null. */
  static @Nullable SkipReason reasonByModifiers(int access) {
    if ((access & Opcodes.ACC_ABSTRACT) != 0) {
      return SkipReason.ABSTRACT;
    }
    return (access & Opcodes.ACC_NATIVE) != 0 ? SkipReason.NATIVE : null;
  }

  /** Returns why one method is left alone, or null. */
  static @Nullable SkipReason reason(String className, MethodNode method) {
    List<AnnotationNode> annotations = method.visibleAnnotations;
    for (int index = 0; annotations != null && index < annotations.size(); index++) {
      switch (annotations.get(index).desc) {
        case "Ljdk/internal/vm/annotation/IntrinsicCandidate;" -> {
          if (!(libraryCallsAreKept && isOnlyMerged(className, method.name))) {
            return SkipReason.INTRINSIC;
          }
        }
        case "Ljdk/internal/vm/annotation/ChangesCurrentThread;",
            "Ljdk/internal/vm/annotation/JvmtiMountTransition;" -> {
          return SkipReason.SWITCHES_THREADS;
        }
        default -> {}
      }
    }
    return reasonByModifiers(method.access);
  }

  /** The compiler knows these intrinsics only in order to merge concatenations and drop boxes. */
  private static boolean isOnlyMerged(String className, String method) {
    return switch (className) {
      case "java.lang.StringBuilder", "java.lang.StringBuffer" -> true;
      case "java.lang.String" -> method.equals("<init>");
      case "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Character",
          "java.lang.Short",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Float",
          "java.lang.Double" ->
          method.equals("valueOf") || method.equals("toString") || method.endsWith("Value");
      default -> false;
    };
  }
}
