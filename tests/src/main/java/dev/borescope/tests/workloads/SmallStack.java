package dev.borescope.tests.workloads;

/** Loads {@code small_stack.c} from the path that it is given, and prints what that returns. */
public final class SmallStack {
  private SmallStack() {}

  public static void main(String[] args) {
    System.load(args[0]);
    System.out.println(spin());
  }

  private static native int spin();
}
