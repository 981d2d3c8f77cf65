package dev.borescope.internal.report.places;

import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which frame of a stack its reader can do something about: the innermost of the application,
 * failing that of a library, failing that of the JDK. {@link Ownership} tells them apart.
 */
public final class Places {
  private static final List<String> WAITING =
      List.of(
          "java.util.concurrent.locks.", "jdk.internal.misc.Unsafe.park", "java.lang.Object.wait");

  /** How a virtual thread unmounts, which says nothing of why. */
  private static final List<String> UNMOUNTING =
      List.of(
          "jdk.internal.vm.Continuation.yield",
          "java.lang.VirtualThread.yield",
          "java.lang.VirtualThread.park",
          "java.lang.System$1.parkVirtualThread",
          "java.lang.System$2.parkVirtualThread",
          "jdk.internal.misc.VirtualThreads.park");

  private static final int OF_JDK = 1;
  private static final int OF_LIBRARY = 2;
  private static final int OF_APPLICATION = 3;

  private final StackTree stacks;
  private final List<Frame> frames;

  /** By frame. */
  private final int[] ranks;

  private final @Nullable String[] names;

  /** By stack: the number of the frame that it is put down to. */
  private final int[] blamed;

  public Places(Profiles profiles) {
    stacks = profiles.stacks();
    frames = stacks.frames();
    Ownership ownership = profiles.application().ownership();
    ranks = frames.stream().mapToInt(frame -> rankOf(frame, ownership)).toArray();
    names = new String[ranks.length];
    blamed = new int[stacks.size()];
    for (int stack = 1; stack < blamed.length; stack++) {
      int frame = stacks.frameId(stack);
      int parent = stacks.parent(stack);
      boolean isBetter = parent == StackTree.ROOT || ranks[frame] >= ranks[blamed[parent]];
      blamed[stack] = isBetter ? frame : blamed[parent];
    }
  }

  private static int rankOf(Frame frame, Ownership ownership) {
    if (!frame.kind().isJava() || frame.kind() == FrameKind.NATIVE_METHOD) {
      return 0;
    }
    return switch (ownership.of(frame.method().qualifiedName())) {
      case JDK -> OF_JDK;
      case LIBRARY -> OF_LIBRARY;
      case APPLICATION -> OF_APPLICATION;
    };
  }

  private static boolean startsWithAny(String name, Iterable<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  public boolean isJava(int stack) {
    return ranks[blamed[stack]] >= OF_JDK;
  }

  public boolean isApplication(int stack) {
    return ranks[blamed[stack]] == OF_APPLICATION;
  }

  /** By a frame's number. */
  public boolean isApplicationFrame(int frame) {
    return ranks[frame] == OF_APPLICATION;
  }

  public String method(int stack) {
    return nameOf(blamed[stack]);
  }

  /** As in a stack trace, less the package: {@code Cart.add(Cart.java:7)}. */
  public String line(int stack) {
    Frame frame = frames.get(blamed[stack]);
    String file = frame.method().file();
    return frame.line() == Frame.NO_LINE
        ? briefNameOf(blamed[stack])
        : briefNameOf(blamed[stack])
            + '('
            + (file.isEmpty() ? "line " : file + ':')
            + frame.line()
            + ')';
  }

  /** The application's method that called {@link #method}, however indirectly; empty if none. */
  public String caller(int stack) {
    String method = method(stack);
    for (int node = stack; node != StackTree.ROOT; node = stacks.parent(node)) {
      int frame = stacks.frameId(node);
      if (ranks[frame] == OF_APPLICATION && !nameOf(frame).equals(method)) {
        return nameOf(frame);
      }
    }
    return "";
  }

  /** The innermost Java method, or failing that the innermost frame. It has no package. */
  public String innermost(int stack) {
    for (int node = stack; node != StackTree.ROOT; node = stacks.parent(node)) {
      if (isTelling(node)) {
        return briefNameOf(stacks.frameId(node));
      }
    }
    return briefNameOf(stacks.frameId(stack));
  }

  /**
   * The method of the JDK's through which a stack came to wait, as {@code ReentrantLock.lock} or
   * {@code Object.wait}. It is empty for entering a monitor, which takes no call.
   */
  public String waitingCall(int stack) {
    String call = "";
    for (int node = stack; node != StackTree.ROOT; node = stacks.parent(node)) {
      if (startsWithAny(nameOf(stacks.frameId(node)), WAITING)) {
        call = nameOf(stacks.frameId(node));
      } else if (isTelling(node)) {
        break;
      }
    }
    return call;
  }

  private boolean isTelling(int node) {
    return stacks.leaf(node).kind().isJava()
        && !startsWithAny(nameOf(stacks.frameId(node)), UNMOUNTING);
  }

  private String briefNameOf(int frame) {
    return frames.get(frame).kind().isJava() ? brief(nameOf(frame)) : nameOf(frame);
  }

  private String nameOf(int frame) {
    String name = names[frame];
    if (name == null) {
      name = frames.get(frame).method().qualifiedName();
      names[frame] = name;
    }
    return name;
  }

  /** A Java method's name without its package. */
  public static String brief(String method) {
    return method.substring(method.lastIndexOf('.', method.lastIndexOf('.') - 1) + 1);
  }
}
