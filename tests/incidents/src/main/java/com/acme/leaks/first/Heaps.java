package com.acme.leaks.first;

import com.acme.incidents.support.Spring;
import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import java.beans.PropertyChangeSupport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Leaks into collections, caches and buffers. */
@SuppressWarnings("all") // The faults are meant.
final class Heaps {
  private Heaps() {}

  @Leak({"TwoHolders.BY_ID", "TwoHolders.ALL", "$Session"})
  static class TwoHolders {
    record Session(byte[] state) {}

    static final Map<String, Session> BY_ID = new ConcurrentHashMap<>();
    static final List<Session> ALL = new ArrayList<>();

    static void run() {
      for (int i = 0; i < 5000; i++) {
        ALL.add(new Session(new byte[2000]));
        BY_ID.put("s" + i, ALL.get(i));
      }
    }
  }

  @Leak({"Registry.byId", "Metrics.all", "$Session"})
  static class TwoBeans {
    record Session(byte[] state) {}

    record Registry(Map<String, Session> byId) {}

    record Metrics(List<Session> all) {}

    static final Map<String, Object> BEANS = new ConcurrentHashMap<>();

    static void run() {
      Registry registry = new Registry(new ConcurrentHashMap<>());
      Metrics metrics = new Metrics(new LinkedList<>());
      for (int i = 0; i < 200; i++) {
        BEANS.put("bean" + i, new Object());
      }
      BEANS.putAll(Map.of("registry", registry, "metrics", metrics));
      for (int i = 0; i < 5000; i++) {
        Session session = new Session(new byte[2000]);
        registry.byId.put("s" + i, session);
        metrics.all.add(session);
      }
    }
  }

  @Leak({"Account.history", "$Change"})
  static class Spread {
    record Change(long at, long by, long was) {}

    record Account(byte[] profile, List<Change> history, Map<String, String> preferences) {}

    static final Map<Integer, Account> ACCOUNTS = new HashMap<>();

    static void run() {
      for (int i = 0; i < 1000; i++) {
        ACCOUNTS.put(
            i,
            new Account(new byte[800], new ArrayList<>(), new HashMap<>(Map.of("language", "en"))));
      }
      for (int round = 0; round < 200; round++) {
        ACCOUNTS.values().forEach(account -> account.history.add(new Change(1, 2, 3)));
      }
    }
  }

  @Leak({"Listeners.SETTINGS", "$Window"})
  static class Listeners {
    static final PropertyChangeSupport SETTINGS = new PropertyChangeSupport("settings");

    static class Window {
      final int[] pixels = new int[2500];
      boolean closed;

      Window() {
        SETTINGS.addPropertyChangeListener(event -> pixels[0]++);
      }
    }

    static void run() {
      for (int i = 0; i < 1000; i++) {
        new Window().closed = true;
      }
    }
  }

  @Leak({"MutableKey.IN_FLIGHT", "$Key", "changed"})
  static class MutableKey {
    static class Key {
      String tenant = "acme";
      int state;

      @Override
      public int hashCode() {
        return tenant.hashCode() * 31 + state;
      }

      @Override
      public boolean equals(Object other) {
        return other instanceof Key key && key.state == state && key.tenant.equals(tenant);
      }
    }

    static final Map<Key, byte[]> IN_FLIGHT = new HashMap<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        Key key = new Key();
        key.state = i;
        IN_FLIGHT.put(key, new byte[400]);
        key.state = -1;
        IN_FLIGHT.remove(key);
      }
    }
  }

  @Leak({"ChangedOrder.OPEN", "$Order", "changed"})
  static class ChangedOrder {
    static class Order {
      long id;
      String stage = "new";
      final byte[] lines = new byte[400];

      @Override
      public int hashCode() {
        return Objects.hash(id, stage);
      }

      @Override
      public boolean equals(Object other) {
        return other instanceof Order order && order.id == id && order.stage.equals(stage);
      }
    }

    static final Set<Order> OPEN = ConcurrentHashMap.newKeySet();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        Order order = new Order();
        order.id = i;
        OPEN.add(order);
        order.stage = "shipped";
        OPEN.remove(order);
      }
    }
  }

  @Leak({"NoHashCode.RATES", "$Pair", "lacks hashCode"})
  static class NoHashCode {
    static class Pair {
      final String from;
      final String to = "EUR";

      Pair(String from) {
        this.from = from;
      }
    }

    static final Map<Pair, double[]> RATES = new ConcurrentHashMap<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        RATES.computeIfAbsent(new Pair("C" + i % 30), pair -> new double[50]);
      }
    }
  }

  @Leak({"WeakMap.META", "Meta.owner", "weak"})
  static class WeakMap {
    record Document(byte[] text) {}

    record Meta(Document owner) {}

    static final Map<Document, Meta> META = new WeakHashMap<>();

    static void run() {
      for (int i = 0; i < 8000; i++) {
        Document document = new Document(new byte[1000]);
        META.put(document, new Meta(document));
      }
    }
  }

  @Leak({"GuavaCache.QUOTES", "12,000", "$Quote"})
  static class GuavaCache {
    record Quote(byte[] text) {}

    static final Map<String, Quote> QUOTES =
        CacheBuilder.newBuilder()
            .expireAfterAccess(Duration.ofDays(30))
            .<String, Quote>build()
            .asMap();

    static void run() {
      for (int i = 0; i < 12_000; i++) {
        QUOTES.put("q" + i, new Quote(new byte[600]));
      }
    }
  }

  @Leak({"CaffeineCache.QUOTES", "12,000", "$Quote"})
  static class CaffeineCache {
    record Quote(byte[] text) {}

    static final Cache<String, Quote> QUOTES =
        Caffeine.newBuilder().expireAfterWrite(Duration.ofDays(30)).build();

    static void run() {
      for (int i = 0; i < 12_000; i++) {
        QUOTES.put("q" + i, new Quote(new byte[600]));
      }
      QUOTES.cleanUp();
    }
  }

  @Leak({"ClassValues.CACHE", "ClassValue "})
  static class ClassValues {
    static final ClassValue<List<byte[]>> CACHE =
        new ClassValue<>() {
          @Override
          protected List<byte[]> computeValue(Class<?> type) {
            return new ArrayList<>();
          }
        };

    static void run() {
      for (int i = 0; i < 10_000; i++) {
        CACHE.get(String.class).add(new byte[1000]);
      }
    }
  }

  @Leak({"Direct.OPEN", "100 direct buffers"})
  static class Direct {
    static final List<ByteBuffer> OPEN = new ArrayList<>();
    static final List<long[]> CATALOGUE = new ArrayList<>();

    static void run() {
      for (int i = 0; i < 8000; i++) {
        CATALOGUE.add(new long[125]);
      }
      for (int i = 0; i < 100; i++) {
        OPEN.add(ByteBuffer.allocateDirect(1 << 20).slice(8, 8));
      }
    }
  }

  @Leak({"Mapped.SEGMENTS", "50 mapped buffers"})
  static class Mapped {
    record Segment(ByteBuffer data) {}

    static final Map<Integer, Segment> SEGMENTS = new TreeMap<>();

    static void run() throws IOException {
      try (FileChannel file =
          FileChannel.open(
              Files.createTempFile("segment", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE)) {
        for (int i = 0; i < 50; i++) {
          SEGMENTS.put(i, new Segment(file.map(FileChannel.MapMode.READ_WRITE, 0, 4 << 20)));
        }
      }
    }
  }

  @Leak({"Transcript.TEXT", "StringBuilder"})
  static class Transcript {
    static final StringBuilder TEXT = new StringBuilder();

    static void run() {
      for (int i = 0; i < 600_000; i++) {
        TEXT.append("a line of the log: ").append(i);
      }
    }
  }

  @Leak({"Versions.CURRENT", "Version.previous"})
  static class Versions {
    record Version(byte[] settings, @Nullable Version previous) {}

    static final AtomicReference<Version> CURRENT = new AtomicReference<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        CURRENT.set(new Version(new byte[500], CURRENT.get()));
      }
    }
  }

  @Leak({"BesideCache.AUDIT", "$Event"})
  static class BesideCache {
    record Event(byte[] body) {}

    static final Cache<Integer, byte[]> PAGES = Caffeine.newBuilder().maximumSize(5000).build();
    static final Queue<Event> AUDIT = new ConcurrentLinkedQueue<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        PAGES.put(i, new byte[8000]);
        AUDIT.add(new Event(new byte[500]));
      }
      PAGES.cleanUp();
    }
  }

  @Leak({"SpringVisits.visits", "$Visit"})
  @RestController
  static class SpringVisits {
    record Visit(byte[] page) {}

    final Map<Integer, Visit> visits = new ConcurrentHashMap<>();

    @GetMapping("/visit/{id}")
    String visit(@PathVariable("id") int id) {
      visits.put(id, new Visit(new byte[20_000]));
      return "ok";
    }

    static void run() throws IOException {
      Dump.get(Spring.mvc(SpringVisits.class), "/visit/", 600);
    }
  }

  @Leak(
      value = {"Export.loadAll", "export-7", "$Row"},
      flags = "-Xmx48m")
  static class Export {
    record Row(byte[] columns) {}

    static List<Row> loadAll(int count) {
      List<Row> rows = new ArrayList<>();
      while (rows.size() < count) {
        rows.add(new Row(new byte[400]));
      }
      return rows;
    }

    static void run() throws InterruptedException {
      Dump.in("export-7", () -> loadAll(Integer.MAX_VALUE));
    }
  }

  @Leak(
      value = {"Upload.readBody", "upload-3"},
      flags = "-Xmx48m")
  static class Upload {
    static final List<long[]> CATALOGUE = new ArrayList<>();

    static byte[] readBody(int length) {
      return new byte[length];
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 10_000; i++) {
        CATALOGUE.add(new long[125]);
      }
      Dump.in("upload-3", () -> readBody(1 << 30));
    }
  }
}
