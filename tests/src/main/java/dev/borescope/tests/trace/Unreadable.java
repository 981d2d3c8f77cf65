package dev.borescope.tests.trace;

/** Shows the agent a class file that it cannot read, and then calls a method with a secret. */
public final class Unreadable extends ClassLoader {
  private Unreadable() {}

  public static void main(String[] arguments) {
    try {
      new Unreadable().defineClass("shop.Login", new byte[] {1, 2, 3}, 0, 3);
    } catch (ClassFormatError expected) {
      log("hunter2");
    }
  }

  static void log(String secret) {}
}
