package dev.borescope.tests.heap;

import java.io.IOException;
import java.lang.ref.Reference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Plants one of each kind of leak and of waste, and the JDK's collections. Then dumps its heap. */
@SuppressWarnings({
  "JdkObsolete",
  "ArrayRecordComponent",
  "IdentityHashMapUsage"
}) // As applications do.
public final class Planted {
  public static final int ORDERS = 2000;
  public static final int WORKERS = 8;
  public static final int LOADERS = 3;
  public static final int SPARE_SLOTS = 5000;
  public static final int LOCAL_BYTES = 300_000;
  public static final List<String> WORDS = List.of("a", "żółw", "🐢");

  static final List<Order> BY_TIME = new ArrayList<>();
  static final Map<Integer, Order> BY_NUMBER = new HashMap<>();
  static final Map<String, Receipt> RECEIPTS = new ConcurrentHashMap<>();
  static final ThreadLocal<char[]> BUFFER = new ThreadLocal<>();
  static final List<Object> LISTENERS = new ArrayList<>();
  static final Collection<?>[] COLLECTIONS = collections();
  static final Map<?, ?>[] MAPS = maps();

  private Planted() {}

  /** Two collections have each, so that neither retains any. */
  record Order(long[] lines, List<String> notes) {}

  record Receipt(short[] text) {}

  record Basket(List<String> items) {}

  /** Each loader defines it again. */
  public static final class Plugin {}

  public static void main(String[] arguments)
      throws IOException, ReflectiveOperationException, InterruptedException {
    for (int number = 0; number < ORDERS; number++) {
      BY_TIME.add(new Order(new long[200], new ArrayList<>()));
      BY_NUMBER.put(number, BY_TIME.get(number));
      Receipt receipt = new Receipt(new short[500]);
      receipt.text[0] = (short) number;
      RECEIPTS.put("r" + number, receipt);
    }
    Basket roomy = new Basket(new ArrayList<>(SPARE_SLOTS + 1));
    roomy.items.add("one");
    LISTENERS.add(roomy);
    for (int each = 0; each < LOADERS; each++) {
      URL classes = Planted.class.getProtectionDomain().getCodeSource().getLocation();
      try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
        LISTENERS.add(loader.loadClass(Plugin.class.getName()).getConstructor().newInstance());
      }
    }
    CountDownLatch started = new CountDownLatch(WORKERS);
    for (int each = 0; each < WORKERS; each++) {
      Thread worker = new Thread(() -> work(started), "worker-" + each);
      worker.setDaemon(true);
      worker.start();
    }
    started.await();
    if (Runtime.version().feature() >= 21) {
      Runnable task = Planted::holdLocally;
      Thread virtual =
          (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
      while (virtual.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
    }
    int[] local = new int[LOCAL_BYTES / Integer.BYTES];
    try {
      Dumps.take(arguments[0]);
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  private static void work(CountDownLatch started) {
    BUFFER.set(new char[50_000]);
    started.countDown();
    while (BUFFER.get() != null) {
      LockSupport.park();
    }
  }

  private static void holdLocally() {
    byte[] local = new byte[LOCAL_BYTES];
    while (local[0] == 0) {
      LockSupport.park();
    }
  }

  /** Each has the {@link #WORDS}. */
  private static Collection<?>[] collections() {
    // It goes round the end of its array.
    ArrayBlockingQueue<String> ring = new ArrayBlockingQueue<>(3, false, List.of("gone", "a"));
    ring.remove();
    ring.addAll(WORDS.subList(1, 3));
    return new Collection<?>[] {
      WORDS,
      Set.copyOf(WORDS),
      ring,
      Arrays.asList(WORDS.toArray()),
      new ArrayList<>(WORDS),
      new Vector<>(WORDS),
      new LinkedList<>(WORDS),
      new ArrayDeque<>(WORDS),
      new PriorityQueue<>(WORDS),
      new HashSet<>(WORDS),
      new LinkedHashSet<>(WORDS),
      new TreeSet<>(WORDS),
      new CopyOnWriteArrayList<>(WORDS),
      new CopyOnWriteArraySet<>(WORDS),
      new LinkedBlockingQueue<>(WORDS),
      new LinkedBlockingDeque<>(WORDS),
      new ConcurrentLinkedQueue<>(WORDS),
      new ConcurrentLinkedDeque<>(WORDS),
      new ConcurrentSkipListSet<>(WORDS),
      Collections.synchronizedList(Collections.unmodifiableList(new ArrayList<>(WORDS)))
    };
  }

  /** Each leads from the {@link #WORDS} to themselves. */
  private static Map<?, ?>[] maps() {
    Map<String, String> map = new HashMap<>();
    WORDS.forEach(word -> map.put(word, word));
    Properties properties = new Properties();
    properties.putAll(map);
    return new Map<?, ?>[] {
      map,
      Map.copyOf(map),
      properties,
      new LinkedHashMap<>(map),
      new TreeMap<>(map),
      new Hashtable<>(map),
      new WeakHashMap<>(map),
      new IdentityHashMap<>(map),
      new ConcurrentHashMap<>(map),
      new ConcurrentSkipListMap<>(map),
      Collections.unmodifiableMap(map)
    };
  }
}
