package com.acme.leaks.second;

import com.acme.incidents.support.Database;
import com.acme.incidents.support.Spring;
import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Healthy heaps that were written after the rules had passed the first set. */
@SuppressWarnings("all") // The faults are meant.
final class Healthy {
  private Healthy() {}

  @Leak({})
  static class Reference {
    record Postcode(String town, double north, double east) {}

    static final Map<String, Postcode> POSTCODES = load();

    static Map<String, Postcode> load() {
      Map<String, Postcode> all = new HashMap<>();
      for (int i = 0; i < 60_000; i++) {
        all.put("P" + i, new Postcode("town " + i, i, i));
      }
      return ImmutableMap.copyOf(all);
    }

    static void run() {}
  }

  @Leak({})
  static class Ring {
    record Sample(long time, byte[] values) {}

    static final Sample[] LAST = new Sample[8192];
    static final double[] WEIGHTS = new double[1_000_000];

    static void run() {
      for (int i = 0; i < 50_000; i++) {
        LAST[i % LAST.length] = new Sample(i, new byte[1000]);
      }
    }
  }

  @Leak({})
  static class BufferPool {
    static final BlockingQueue<ByteBuffer> FREE = new ArrayBlockingQueue<>(64);
    static final BlockingQueue<byte[]> CHUNKS = new LinkedBlockingQueue<>(200);

    static void run() {
      while (FREE.remainingCapacity() > 0) {
        FREE.add(ByteBuffer.allocateDirect(1 << 20));
      }
      while (CHUNKS.remainingCapacity() > 0) {
        CHUNKS.add(new byte[65_536]);
      }
    }
  }

  @Leak({})
  static class Weighed {
    static final Cache<String, List<String>> SEARCHES =
        Caffeine.newBuilder()
            .maximumWeight(200_000)
            .weigher((String query, List<String> hits) -> hits.size())
            .build();

    static void run() {
      for (int i = 0; i < 5000; i++) {
        List<String> hits = new ArrayList<>();
        for (int hit = 0; hit < 100; hit++) {
          hits.add("hit " + hit);
        }
        SEARCHES.put("query " + i, hits);
      }
      SEARCHES.cleanUp();
    }
  }

  @Leak({})
  static class OwnLru {
    static class Node {
      final int key;
      final byte[] value = new byte[3000];
      @Nullable Node older;
      @Nullable Node newer;

      Node(int key) {
        this.key = key;
      }
    }

    static class Lru {
      final int capacity = 3000;
      final Map<Integer, Node> index = new HashMap<>();
      final Node start = new Node(-1);
      Node newest = start;

      void put(int key) {
        Node node = new Node(key);
        node.older = newest;
        newest.newer = node;
        newest = node;
        index.put(key, node);
        if (index.size() > capacity) {
          Node oldest = Objects.requireNonNull(start.newer);
          start.newer = oldest.newer;
          Objects.requireNonNull(oldest.newer).older = start;
          index.remove(oldest.key);
        }
      }
    }

    static final Lru CACHE = new Lru();

    static void run() {
      for (int i = 0; i < 10_000; i++) {
        CACHE.put(i);
      }
    }
  }

  @Leak({})
  static class SpringLru {
    static final ConcurrentLruCache<Integer, byte[]> TEMPLATES =
        new ConcurrentLruCache<>(1500, key -> new byte[8000]);

    static void run() {
      for (int i = 0; i < 6000; i++) {
        TEMPLATES.get(i);
      }
    }
  }

  @Leak({})
  static class SoftMap {
    static final Map<String, SoftReference<int[]>> THUMBNAILS = new ConcurrentHashMap<>();

    static void run() {
      for (int i = 0; i < 300; i++) {
        THUMBNAILS.put("image" + i, new SoftReference<>(new int[16_000]));
      }
    }
  }

  @Leak({})
  static class Workers {
    static final ThreadLocal<byte[]> SCRATCH = ThreadLocal.withInitial(() -> new byte[32_768]);
    static final ExecutorService POOL = Executors.newFixedThreadPool(300);

    static void run() throws Exception {
      for (int i = 0; i < 300; i++) {
        POOL.submit(() -> SCRATCH.get().length).get();
      }
    }
  }

  @Leak({})
  static class Windows {
    static class Sensor {
      static final int WINDOW = 120;
      final Deque<double[]> readings = new LinkedList<>();
    }

    static final Map<Integer, Sensor> SENSORS = new HashMap<>();

    static void run() {
      for (int i = 0; i < 200_000; i++) {
        Sensor sensor = SENSORS.computeIfAbsent(i % 500, id -> new Sensor());
        sensor.readings.add(new double[16]);
        if (sensor.readings.size() > Sensor.WINDOW) {
          sensor.readings.remove();
        }
      }
    }
  }

  @Leak({})
  @RestController
  static class Warehouse {
    static class Recent extends LinkedHashMap<Integer, String> {
      @Override
      protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
        return size() > 256;
      }
    }

    final DataSource pool;
    final Map<Integer, String> recent = Collections.synchronizedMap(new Recent());

    Warehouse() throws SQLException {
      pool = Database.dbcp(8, Database.embedded());
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute(
            "create table stock(id int primary key, label varchar(200)) as select x, repeat('item ', 20) || x from system_range(1, 100000)");
        statement.execute("create index on stock(label)");
      }
    }

    @GetMapping("/stock/{id}")
    String stock(@PathVariable("id") int id) throws SQLException {
      recent.put(id, "x".repeat(30_000));
      return Database.anyCustomer(pool);
    }

    static void run() throws IOException {
      Dump.get(Spring.mvc(Warehouse.class), "/stock/", 600);
    }
  }
}
