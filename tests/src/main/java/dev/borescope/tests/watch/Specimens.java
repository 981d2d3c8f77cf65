package dev.borescope.tests.watch;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Values of many kinds. The JDK's own methods tell a test what each must be shown as. */
@SuppressWarnings({
  "JdkObsolete",
  "unused",
  "UnnecessaryStringBuilder",
  "IdentityHashMapUsage",
  "StaticAssignmentOfThrowable"
})
public final class Specimens {
  private Specimens() {}

  /** Says so if any of its code runs. */
  static final class Touchy extends ArrayList<String> {
    final int size = -7;
    @Nullable NeverUsed never;

    @Override
    public Iterator<String> iterator() {
      throw touched();
    }

    @Override
    public int size() {
      throw touched();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      throw touched();
    }

    @Override
    public int hashCode() {
      throw touched();
    }

    @Override
    public String toString() {
      throw touched();
    }
  }

  static final class TouchyError extends Exception {
    TouchyError() {
      super("plain");
    }

    @Override
    public String getMessage() {
      throw touched();
    }
  }

  static final class Foreign extends AbstractList<String> {
    final String only = "one";

    @Override
    public String get(int index) {
      throw touched();
    }

    @Override
    public int size() {
      throw touched();
    }
  }

  static final class NeverUsed {
    static final Error ERROR = touched();
  }

  static final class Ring {
    @Nullable Ring next;
  }

  public static List<Collection<?>> collections() {
    List<String> abc = List.of("a", "b", "c");
    Map<String, Integer> map = Map.of("a", 1, "b", 2, "c", 3);
    return List.of(
        new ArrayList<>(abc),
        new ArrayList<>(abc).subList(1, 3),
        new ArrayList<>(),
        Arrays.asList("a", null),
        new LinkedList<>(abc),
        new Vector<>(abc),
        new CopyOnWriteArrayList<>(abc),
        List.of(),
        List.of("a"),
        List.of("a", "b"),
        abc,
        Collections.emptyList(),
        Collections.singletonList("a"),
        Collections.unmodifiableList(Collections.synchronizedList(new ArrayList<>(abc))),
        Set.of("a"),
        Set.copyOf(abc),
        new HashSet<>(abc),
        new LinkedHashSet<>(List.of("c", "a")),
        new TreeSet<>(abc),
        new ConcurrentSkipListSet<>(abc),
        new CopyOnWriteArraySet<>(abc),
        EnumSet.of(DayOfWeek.MONDAY, DayOfWeek.SUNDAY),
        new HashMap<>(map).keySet(),
        new LinkedHashMap<>(map).values(),
        new TreeMap<>(map).values(),
        new ConcurrentHashMap<>(map).keySet(),
        new ConcurrentHashMap<>(map).values(),
        turned(new ArrayDeque<>(3)),
        turned(new ArrayBlockingQueue<>(4)),
        turned(new LinkedBlockingQueue<>()),
        turned(new LinkedBlockingDeque<>()),
        turned(new ConcurrentLinkedQueue<>()),
        new PriorityQueue<>(abc),
        new PriorityBlockingQueue<>(abc));
  }

  public static List<Map<?, ?>> maps() {
    Map<String, Integer> map = Map.of("a", 1, "b", 2, "c", 3);
    Properties properties = new Properties();
    properties.setProperty("a", "b");
    Map<DayOfWeek, @Nullable Integer> days = new EnumMap<>(Map.of(DayOfWeek.FRIDAY, 5));
    days.put(DayOfWeek.MONDAY, null);
    // Keys with one hash, which make a tree of their slot.
    Map<String, Integer> colliding = new ConcurrentHashMap<>(64);
    for (int bits = 0; bits < 16; bits++) {
      colliding.put(Integer.toBinaryString(16 + bits).replace("0", "Aa").replace("1", "BB"), bits);
    }
    return List.of(
        map,
        Map.of(),
        Map.of("a", 1),
        Collections.emptyMap(),
        Collections.singletonMap("a", null),
        new HashMap<>(map),
        new HashMap<>(),
        new LinkedHashMap<>(map),
        new TreeMap<>(map),
        new Hashtable<>(map),
        new IdentityHashMap<>(map),
        new ConcurrentHashMap<>(map),
        new ConcurrentSkipListMap<>(map),
        Collections.unmodifiableMap(new TreeMap<>(map)),
        properties,
        days,
        colliding,
        new HashMap<>(colliding));
  }

  /** Each is to be shown as its own {@code toString} has it. */
  public static List<Object> values() {
    ZonedDateTime time = ZonedDateTime.parse("2026-03-01T15:02:30.25+13:00[Pacific/Auckland]");
    return List.of(
        new BigDecimal("-19.90"),
        new BigDecimal("123456789012345678901234567890.5"),
        BigInteger.TWO.pow(100).negate(),
        UUID.fromString("123e4567-e89b-12d3-a456-426614174000"),
        time,
        time.toOffsetDateTime(),
        time.toLocalDateTime(),
        time.toLocalDate(),
        Instant.ofEpochMilli(1),
        Duration.ofMillis(1500),
        URI.create("http://localhost/a?b"),
        Path.of("/tmp/a"),
        Locale.CANADA_FRENCH,
        new AtomicLong(7),
        new AtomicBoolean(true));
  }

  static Map<String, Object> awkward() {
    Touchy touchy = new Touchy();
    touchy.add("kept");
    Ring ring = new Ring();
    ring.next = new Ring();
    ring.next.next = ring;
    Object[] wide = new Object[10_000];
    Object[] inner = new Object[10_000];
    Arrays.fill(wide, inner);
    Arrays.fill(inner, new long[1_000_000]);
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("touchy", touchy);
    all.put("error", new TouchyError());
    all.put("foreign", Collections.unmodifiableList(new Foreign()));
    all.put("ring", ring);
    all.put("wide", wide);
    all.put("long", "é".repeat(1_000_000));
    all.put("builder", new StringBuilder("Māori"));
    return all;
  }

  /** Its first element is no longer at the start of its storage. */
  private static Queue<String> turned(Queue<String> queue) {
    queue.addAll(List.of("x", "y", "a"));
    queue.remove();
    queue.remove();
    queue.addAll(List.of("b", "c"));
    return queue;
  }

  private static Error touched() {
    System.out.println("the application's code was run");
    return new AssertionError();
  }
}
