package dev.borescope.tests.workloads;

/**
 * Does to its JVM what an agent must put up with, works a little, and prints "finished".
 *
 * <p>Usage: Hostile interrupt|stop|fill-heap|halt|exit
 */
public final class Hostile {
  private Hostile() {}

  public static void main(String[] args) throws InterruptedException, ReflectiveOperationException {
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println("uncaught " + e));
    Burn.cpu(300);
    switch (args[0]) {
      case "interrupt" -> Thread.getAllStackTraces().keySet().forEach(Thread::interrupt);
      case "stop" -> Thread.class.getMethod("stop").invoke(agentThread());
      case "fill-heap" -> fillHeap();
      case "halt" -> Runtime.getRuntime().halt(7);
      case "exit" -> {
        Thread.currentThread().interrupt();
        System.exit(7);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
    afterwards();
    System.out.println("finished");
  }

  static void afterwards() {
    Burn.cpu(500);
  }

  private static Thread agentThread() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("borescope"))
        .findAny()
        .orElseThrow();
  }

  private static void fillHeap() throws InterruptedException {
    Object[] chain = {};
    Thread.sleep(1);
    for (int size = 1 << 16; size > 0; size /= 16) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = chain;
          chain = link;
        }
      } catch (OutOfMemoryError full) {
        Burn.sink = size;
      }
    }
    Thread.sleep(600);
    Burn.sink = chain.length;
  }
}
