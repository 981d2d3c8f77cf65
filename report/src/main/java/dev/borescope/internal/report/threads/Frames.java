package dev.borescope.internal.report.threads;

import dev.borescope.internal.model.code.Application;
import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.model.threads.ThreadDump;
import java.util.List;
import java.util.Optional;

/** Tells the application's frames from those of libraries and the JDK. */
final class Frames {
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor.getTask(";

  private final Ownership ownership;

  Frames(String program, ThreadDump dump, List<String> appPackages) {
    Application application = new Application(new StackTree());
    application.choose(appPackages);
    application.addProgram(program);
    for (ThreadDump.JavaThread thread : dump.threads()) {
      List<String> stack = thread.stack();
      String outermost = stack.isEmpty() ? "" : methodOf(stack.get(stack.size() - 1));
      if (outermost.endsWith(".main")) {
        application.addProgram(outermost.substring(0, outermost.lastIndexOf('.')));
      }
    }
    ownership = application.ownership();
  }

  static boolean isJdk(String frame) {
    return Ownership.isJdk(methodOf(frame));
  }

  /**
   * The depth of the JDK's method that the application called, or 0 if there is none. A pool counts
   * as the application, since a server may wrap its threads in a frame of its own.
   */
  static int entryIntoJdk(List<String> stack) {
    int inJdk =
        (int) stack.stream().takeWhile(frame -> isJdk(frame) && !frame.startsWith(POOL)).count();
    return inJdk == stack.size() ? 0 : Math.max(0, inJdk - 1);
  }

  /** The innermost frame of the application, or else of a library, or else of the stack. */
  Optional<String> mostTelling(List<String> stack) {
    return stack.stream().reduce((best, it) -> ownerOf(it).outranks(ownerOf(best)) ? it : best);
  }

  /** That of the most telling frame. */
  Owner ownerOf(List<String> stack) {
    return mostTelling(stack).map(this::ownerOf).orElse(Owner.JDK);
  }

  Owner ownerOf(String frame) {
    return ownership.of(methodOf(frame));
  }

  static String methodOf(String frame) {
    int place = frame.indexOf('(');
    return place < 0 ? frame : frame.substring(0, place);
  }
}
