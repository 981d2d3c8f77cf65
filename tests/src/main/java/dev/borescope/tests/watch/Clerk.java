package dev.borescope.tests.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.tests.watch.Checkout.Credentials;
import dev.borescope.tests.watch.Checkout.Customer;
import dev.borescope.tests.watch.Checkout.Line;
import dev.borescope.tests.watch.Checkout.Order;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Calls {@link Checkout} as each line of its input says, and then prints "done" and the line. */
public final class Clerk {
  public static final String SECRET = "hunter2";
  public static final int FLOOD_CALLS = 20_000;

  private static final int OVERFLOW_CALLS = 500;
  private static final Checkout CHECKOUT = new Checkout();

  private Clerk() {}

  public static void main(String[] arguments) throws Exception {
    orders();
    Checkout.take("first", new Credentials("", "").user() + CHECKOUT.withTax());
    System.out.println("ready");
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      obey(line.split(" ", -1)[0]);
      System.out.println("done " + line);
    }
  }

  private static void obey(String order) throws Exception {
    switch (order) {
      case "orders" -> orders();
      case "specimens" -> specimens();
      case "virtual" -> virtual();
      case "secrets" -> secrets();
      case "keys" -> keys();
      case "overflow" -> overflow();
      case "churn" -> churn();
      case "late" -> Late.arrive(7);
      case "exit" -> {
        Checkout.take("last", null);
        Runtime.getRuntime().halt(0);
      }
      case "flood" -> {
        for (int call = 0; call < FLOOD_CALLS; call++) {
          Checkout.take("x".repeat(250), call);
        }
      }
      case "spin" -> {
        long number = 0;
        while (System.in.available() == 0) {
          for (int call = 0; call < 100_000; call++) {
            number = Checkout.step(number);
          }
        }
      }
      default -> {}
    }
  }

  private static void orders() throws InterruptedException {
    List<Line> lines = new ArrayList<>(List.of(new Line("pen", 2), new Line("ink", 1)));
    Customer kiwi = new Customer("Aroha", "NZ");
    CHECKOUT.pay(new Order(1, null, lines, "5.00"), 0);
    CHECKOUT.pay(new Order(2, new Customer("Sam", null), lines, "19.90"), 0);
    CHECKOUT.pay(new Order(3, new Customer("Jo", "AU"), lines.subList(1, 2), "250"), 0);
    CHECKOUT.pay(new Order(4, kiwi, lines, "19.91"), 60);
    try {
      CHECKOUT.pay(new Order(5, kiwi, List.of(), "0"), 0);
    } catch (IllegalStateException expected) {
      // It is there to be watched.
    }
  }

  private static void specimens() {
    Checkout.mix(true, 'é', (byte) -1, 0.1f, Long.MIN_VALUE, Double.NaN);
    Checkout.take("collections", Specimens.collections().toArray());
    Checkout.take("maps", Specimens.maps().toArray());
    Checkout.take("values", Specimens.values().toArray());
    Specimens.awkward().forEach(Checkout::take);
  }

  /** The thread sleeps inside the call, and so leaves its carrier. */
  private static void virtual() throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    threads.submit(() -> CHECKOUT.pay(new Order(6, null, List.of(new Line("a", 1)), "1"), 5)).get();
  }

  @SuppressWarnings("UnnecessaryStringBuilder")
  private static void secrets() {
    String password = new StringBuilder(SECRET).toString();
    Checkout.logIn(password, 4711);
    Checkout.take("later", List.of(password));
    Checkout.take("field", new Credentials("bob", SECRET + "!"));
    Checkout.take("text", new StringBuilder("key sk_live_" + SECRET));
    Checkout.take("bytes", ("sk_live_" + SECRET).getBytes(UTF_8));
    Checkout.take("plain", "shown");
  }

  /** Each map comes once with the value 1 for its key, once with 2, and once without the key. */
  @SuppressWarnings("JdkObsolete")
  private static void keys() {
    for (Object key : List.of("NEW", Checkout.Status.NEW, -7, -7L, (short) 7)) {
      List<Map<Object, Object>> maps =
          List.of(
              new HashMap<>(), new LinkedHashMap<>(), new ConcurrentHashMap<>(), new Hashtable<>());
      for (Map<Object, Object> map : maps) {
        Checkout.take("absent", map);
        map.put(key, Optional.of(1L));
        Checkout.take("one", map);
        map.put(key, 2);
        Checkout.take("two", map);
      }
    }
  }

  /** Calls a watched method at each of the last depths of a stack, and returns how many it was. */
  @SuppressWarnings("InfiniteRecursion")
  private static int overflow() {
    int calls = 0;
    try {
      calls = overflow();
      if (calls < OVERFLOW_CALLS) {
        Checkout.take("deep", List.of(calls));
        calls++;
      }
    } catch (StackOverflowError expected) {
      // The caller has a little more room.
    }
    return calls;
  }

  /** Passes collections that another thread keeps changing. */
  @SuppressWarnings("JdkObsolete")
  private static void churn() throws InterruptedException {
    List<Integer> list = new LinkedList<>();
    List<Map<Integer, Integer>> maps =
        List.of(new HashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
    Thread changer =
        new Thread(
            () -> {
              for (int turn = 0; !Thread.currentThread().isInterrupted(); turn++) {
                int key = turn % 50;
                list.add(key);
                maps.forEach(map -> map.put(key, key));
                if (key == 49) {
                  list.clear();
                  maps.forEach(Map::clear);
                }
              }
            });
    changer.start();
    for (int call = 0; call < 200; call++) {
      Checkout.take("churn", List.of(list, maps));
    }
    changer.interrupt();
    changer.join();
  }

  private static final class Late {
    static int arrive(int number) {
      return number;
    }
  }
}
