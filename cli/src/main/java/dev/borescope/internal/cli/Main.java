package dev.borescope.internal.cli;

/** The entry point of {@code java -jar}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // Preparing the commands would take several times as long as the JVM's start.
    if (arguments.length == 1 && arguments[0].equals("--version")) {
      System.out.println(version());
      return;
    }
    System.exit(Commands.execute(arguments));
  }

  static String version() {
    return "borescope " + Main.class.getPackage().getImplementationVersion();
  }
}
