package jdk.test.whitebox;

/**
 * The door to HotSpot's testing interface, which it opens only to a boot class of this name and
 * under {@code -XX:+WhiteBoxAPI}. It prints a warning for each native that is not declared here.
 */
public final class WhiteBox {
  private static final WhiteBox INSTANCE = new WhiteBox();

  static {
    registerNatives();
  }

  private WhiteBox() {}

  /** Throws away all compiled code, and sends every compiled frame back to the interpreter. */
  public static void deoptimise() {
    INSTANCE.deoptimizeAll();
  }

  private static native void registerNatives();

  private native void deoptimizeAll();
}
