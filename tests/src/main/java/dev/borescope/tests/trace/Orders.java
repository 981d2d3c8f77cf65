package dev.borescope.tests.trace;

import dev.borescope.trace.Trace;

/**
 * An application with tracepoints of its own. With an argument it fires one until its input ends.
 */
public final class Orders {
  private static final int SHOP =
      Trace.registerApplication(
          "Shop",
          new String[] {
            Trace.ENTRY + "order %d for %s",
            Trace.EXIT + "order",
            Trace.EVENT + "%s costs %.2f, %s",
            Trace.EXCEPTION + "%c %c %c",
            Trace.EVENT + "step %lld",
            Trace.EVENT + "object %p"
          });

  private Orders() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 0) {
      System.out.println("ready");
      for (long step = 0; System.in.available() == 0; step++) {
        Trace.trace(SHOP, 4, step);
        Trace.trace(SHOP, 1, "mismatch");
        Thread.sleep(1);
      }
      return;
    }
    Trace.addListener(
        (component, number, time, text) ->
            System.out.println("heard " + component + "." + number + " " + text));
    Trace.trace(SHOP, 0, 7, "Ann");
    Trace.trace(SHOP, 2, "tea", 2.5, "net");
    Trace.trace(SHOP, 3, 'a', 'b', 'c');
    Trace.trace(SHOP, 5, new Till.Card());
    Trace.trace(SHOP, 1);
    Trace.trace(SHOP, 99);
    Trace.trace(-1, 0);
    try {
      Trace.trace(SHOP, 4, "text");
    } catch (IllegalArgumentException e) {
      System.out.println("mismatch");
    }
    switchAbout();
    System.out.println("bad " + Trace.registerApplication("Bad", new String[] {"no type"}));
    Trace.snap();
  }

  /** Only the even steps are recorded. */
  private static void switchAbout() {
    Trace.suspend();
    Trace.trace(SHOP, 4, 1L);
    Trace.resume();
    Trace.trace(SHOP, 4, 2L);
    Trace.suspendThis();
    Trace.trace(SHOP, 4, 3L);
    Trace.resumeThis();
    Trace.trace(SHOP, 4, 4L);
    System.out.println("set " + Trace.set("none=Shop.4") + " " + Trace.set("maximl=Shop"));
    Trace.trace(SHOP, 4, 5L);
    Trace.set("maximal=mt,methods=*/Till.price()");
    Till.price(6);
  }
}
