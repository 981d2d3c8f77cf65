package dev.borescope.tests.heap;

import static java.util.Collections.singletonMap;
import static java.util.Collections.unmodifiableMap;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A heap to ask questions of, whose answers follow from how it is built. Dumps to its argument. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public final class Orders {
  public static final int CUSTOMERS = 10;
  public static final int ORDERS = 3000;

  /** Text that a terminal, a spreadsheet or a reader of CSV could take for more than text. */
  public static final List<String> AWKWARD =
      List.of("=1+1", " @sum(a1)", "-2+3", "a;+b", "say \"x\", then\n=y", "\u001b[2J", "-5", "");

  enum Status {
    OPEN,
    PAID {}
  }

  record Customer(int id, String user, @Nullable Integer age, Status status) {}

  record Order(long id, Customer customer, BigDecimal total, Object key, int[] lines) {}

  record Key(String tenant, int number) {}

  record Note(int id, String text) {}

  static class Shape {
    int order = 1;
  }

  static final class Square extends Shape {
    @SuppressWarnings("HidingField")
    int order = 2;

    float left = 0.1f;
  }

  static final class Settings extends Properties {}

  static final Settings SETTINGS = new Settings();

  @SuppressWarnings("IdentityHashMapUsage")
  static final Map<Object, Object> BY_IDENTITY = new IdentityHashMap<>(singletonMap(null, "i"));

  static final Map<Object, Object> BY_WEAK_KEY = new WeakHashMap<>(singletonMap(null, "w"));
  static final Map<Object, Object> UNSET =
      unmodifiableMap(new EnumMap<>(singletonMap(Thread.State.NEW, null)));
  static final Set<String> TAGS = ConcurrentHashMap.newKeySet();
  static final Map<String, Customer> BY_NAME = new ConcurrentHashMap<>();
  static final List<Order> ALL = new ArrayList<>();
  static final Map<Object, Note> BY_ANY = new HashMap<>();
  static final Map<Integer, Note> NOTES = new TreeMap<>();
  static final List<Shape> SHAPES = List.of(new Shape(), new Square());
  static final StringBuilder LOG = new StringBuilder("x".repeat(500));

  private Orders() {}

  public static void main(String[] arguments) throws IOException {
    build();
    Dumps.take(arguments[0]);
  }

  private static void build() {
    Customer[] customers = new Customer[CUSTOMERS];
    for (int id = 0; id < CUSTOMERS; id++) {
      Integer age = id == 0 ? null : Integer.valueOf(995 + id);
      customers[id] = new Customer(id, "user-" + id, age, id < 3 ? Status.OPEN : Status.PAID);
      BY_NAME.put(customers[id].user, customers[id]);
    }
    // The last customer has no order.
    for (int id = 0; id < ORDERS; id++) {
      Object key = id % 2 == 0 ? "k" + id % 100 : Integer.valueOf(id % 100);
      int[] lines = new int[2 + 2 * id];
      lines[1] = id;
      ALL.add(
          new Order(id, customers[id % (CUSTOMERS - 1)], BigDecimal.valueOf(id, 2), key, lines));
    }
    for (Object key :
        List.of(
            new Key("acme", 7),
            new UUID(1, 2),
            Instant.ofEpochSecond(86_400),
            LocalDateTime.of(2020, 1, 2, 3, 4),
            new BigDecimal("-123456789012345678901234.5"),
            new AtomicLong(9),
            Status.PAID,
            "a.b]c")) {
      BY_ANY.put(key, new Note(-1, "Gr\u00fc\u00dfe \u4e16\u754c " + BY_ANY.size()));
    }
    for (String text : AWKWARD) {
      NOTES.put(NOTES.size(), new Note(NOTES.size(), text));
    }
    SETTINGS.setProperty("colour", "green");
    TAGS.add("urgent");
    LOG.append("needle-").append(ORDERS).append("y".repeat(500));
  }
}
