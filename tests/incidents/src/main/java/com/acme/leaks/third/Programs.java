package com.acme.leaks.third;

import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Leaks and healthy heaps that were written after the rules had passed the second set. */
@SuppressWarnings("all") // The faults are meant.
final class Programs {
  private Programs() {}

  @Leak({"Player.lastMove", "Moves$Move"})
  static class Moves {
    record Move(int from, int to, @Nullable Move before) {}

    static class Player {
      @Nullable Move lastMove;
    }

    static final Map<Integer, Player> PLAYERS = new ConcurrentHashMap<>();

    static void run() {
      for (int i = 0; i < 600_000; i++) {
        Player player = PLAYERS.computeIfAbsent(i % 700, id -> new Player());
        player.lastMove = new Move(i, i, player.lastMove);
      }
    }
  }

  @Leak(
      value = {"Reports.render"},
      flags = {"-Xmx64m", "-XX:+UseParallelGC"})
  static class Reports {
    static int render(CountDownLatch holding) {
      List<String> lines = new ArrayList<>();
      for (int i = 0; i < 12_000; i++) {
        lines.add("line " + i);
      }
      Dump.hang(holding);
      return lines.size();
    }

    static void run() throws InterruptedException {
      ExecutorService pool = Executors.newFixedThreadPool(150);
      for (int i = 0; i < 150; i++) {
        CountDownLatch holding = new CountDownLatch(1);
        pool.submit(() -> render(holding));
        holding.await();
      }
    }
  }

  /** What is defined again and again. */
  public static class Template {}

  @Leak(
      value = {"Metaspace.TEMPLATES", "ClassLoader"},
      flags = "-XX:MaxMetaspaceSize=12m")
  static class Metaspace {
    static final List<Class<?>> TEMPLATES = new LinkedList<>();

    static void run() throws ReflectiveOperationException {
      for (int i = 0; i < 100_000; i++) {
        TEMPLATES.add(Dump.deployment().loadClass(Template.class.getName()));
      }
    }
  }

  @Leak({"Proxies.HANDLERS", "ClassLoader"})
  static class Proxies {
    static final Set<Object> HANDLERS = Collections.newSetFromMap(new IdentityHashMap<>());

    static void run() {
      for (int i = 0; i < 800; i++) {
        HANDLERS.add(
            Proxy.newProxyInstance(
                Dump.deployment(),
                new Class<?>[] {Runnable.class},
                (proxy, method, arguments) -> 0));
      }
    }
  }

  @Leak({"$Collector.records", "LogRecord"})
  static class Logs {
    static final Logger LOG = Logger.getLogger("orders");

    static class Collector extends Handler {
      final List<LogRecord> records = Collections.synchronizedList(new ArrayList<>());

      @Override
      public void publish(LogRecord record) {
        records.add(record);
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    }

    static void run() {
      LOG.setUseParentHandlers(false);
      LOG.addHandler(new Collector());
      for (int i = 0; i < 60_000; i++) {
        LOG.info("order " + i + " was placed");
      }
    }
  }

  @Leak({"Digests.SEEN", "byte[]", "equal"})
  static class Digests {
    static final Map<byte[], String> SEEN = new HashMap<>();

    static void run() {
      for (int i = 0; i < 60_000; i++) {
        SEEN.put(new byte[] {(byte) (i % 50), 1, 2, 3}, "document".repeat(10) + i);
      }
    }
  }

  @Leak({"HalfEquals.USERS", "matching equals"})
  static class HalfEquals {
    static class UserId {
      final int number;

      UserId(int number) {
        this.number = number;
      }

      @Override
      public int hashCode() {
        return number;
      }

      public boolean equals(UserId other) {
        return other.number == number;
      }
    }

    static final Map<UserId, long[]> USERS = new HashMap<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        USERS.put(new UserId(i % 500), new long[60]);
      }
    }
  }

  @Leak({"WeakCaffeine.VIEWS", "View.model"})
  static class WeakCaffeine {
    static class Model {
      final byte[] data = new byte[900];
    }

    record View(Model model) {}

    static final Cache<Model, View> VIEWS = Caffeine.newBuilder().weakKeys().build();

    static void run() {
      for (int i = 0; i < 12_000; i++) {
        VIEWS.get(new Model(), View::new);
      }
    }
  }

  @Leak({"FarLimit.PAGES", "10,000,000"})
  static class FarLimit {
    static final LoadingCache<Integer, char[]> PAGES =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(10_000_000)
            .build(CacheLoader.from(key -> new char[500]));

    static void run() {
      for (int i = 0; i < 15_000; i++) {
        PAGES.getUnchecked(i);
      }
    }
  }

  @Leak({"Subscriptions.TOPICS", "Subscriptions.CLIENTS", "Subscriptions$Subscription"})
  static class Subscriptions {
    record Subscription(byte[] filter) {}

    record Client(List<Subscription> own) {}

    static final Map<String, List<Subscription>> TOPICS = new HashMap<>();
    static final List<Client> CLIENTS = new ArrayList<>();

    static void run() {
      for (int i = 0; i < 12_000; i++) {
        Subscription subscription = new Subscription(new byte[900]);
        TOPICS
            .computeIfAbsent("topic" + i % 9, topic -> new CopyOnWriteArrayList<>())
            .add(subscription);
        CLIENTS.add(new Client(new ArrayList<>(List.of(subscription))));
      }
    }
  }

  @Leak({"ThreadBuffers.BUFFER", "direct buffers"})
  static class ThreadBuffers {
    static final ThreadLocal<ByteBuffer> BUFFER =
        ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(4 << 20));

    static void run() throws Exception {
      ExecutorService pool = Executors.newFixedThreadPool(60);
      for (int i = 0; i < 60; i++) {
        pool.submit(() -> BUFFER.get()).get();
      }
    }
  }

  @Leak({"Stuck.call", "250 threads"})
  static class Stuck {
    static final ExecutorService POOL = Executors.newCachedThreadPool();
    static final CountDownLatch CALLING = new CountDownLatch(250);

    static void call() {
      Dump.hang(CALLING);
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 250; i++) {
        POOL.execute(Stuck::call);
      }
      CALLING.await();
    }
  }

  @Leak({"Finished.THREADS", "$Job"})
  static class Finished {
    static class Job extends Thread {
      final byte[] result = new byte[20_000];
    }

    static final List<Thread> THREADS = new ArrayList<>();

    static void run() throws InterruptedException {
      for (int i = 0; i < 600; i++) {
        Job job = new Job();
        THREADS.add(job);
        job.start();
        job.join();
      }
    }
  }

  @Leak({"Retries.FAILURE"})
  static class Retries {
    static final Exception FAILURE = new IOException("no route");

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        FAILURE.addSuppressed(new IOException("attempt " + i));
      }
    }
  }

  @Leak({"Tree.ROOT", "Folder.children"})
  static class Tree {
    record Folder(@Nullable Folder parent, Map<String, Folder> children) {
      Folder child(String name) {
        return children.computeIfAbsent(name, key -> new Folder(this, new HashMap<>()));
      }
    }

    static final Folder ROOT = new Folder(null, new HashMap<>());

    static void run() {
      for (int i = 0; i < 80_000; i++) {
        ROOT.child("a" + i % 7).child("b" + i % 11).child("c" + i % 13).child("session" + i);
      }
    }
  }

  @Leak({"Jobs.POLLER", "periodic", "$Poll"})
  static class Jobs {
    record Poll(byte[] state) implements Runnable {
      @Override
      public void run() {}
    }

    static final ScheduledExecutorService POLLER = Executors.newScheduledThreadPool(3);

    static void run() {
      for (int i = 0; i < 10_000; i++) {
        POLLER.scheduleAtFixedRate(new Poll(new byte[1000]), 1, 1, TimeUnit.HOURS);
      }
    }
  }

  @Leak({})
  static class FewPlugins {
    static final List<Object> PLUGINS = new ArrayList<>();

    static void run() throws ReflectiveOperationException {
      for (int i = 0; i < 4; i++) {
        PLUGINS.add(Dump.create(Dump.deployment(), Template.class));
      }
    }
  }

  @Leak({})
  static class Dictionary {
    static List<String> words = List.of();
    static Map<String, Integer> ranks = Map.of();

    static void run() {
      List<String> all = new ArrayList<>();
      Map<String, Integer> byWord = new HashMap<>();
      for (int i = 0; i < 150_000; i++) {
        all.add("word" + i);
        byWord.put(all.get(i), i);
      }
      words = List.copyOf(all);
      ranks = Collections.unmodifiableMap(byWord);
    }
  }

  @Leak({})
  static class ByteBudget {
    static class Blobs {
      final long maxBytes = 12 << 20;
      final Map<Integer, byte[]> blobs = new LinkedHashMap<>(16, 0.75f, true);
      long bytes;

      void put(int key, byte[] blob) {
        blobs.put(key, blob);
        for (bytes += blob.length; bytes > maxBytes; ) {
          bytes -= Objects.requireNonNull(blobs.remove(blobs.keySet().iterator().next())).length;
        }
      }
    }

    static final Blobs BLOBS = new Blobs();

    static void run() {
      for (int i = 0; i < 9000; i++) {
        BLOBS.put(i, new byte[1000 + i * 37 % 9000]);
      }
    }
  }

  @Leak({})
  static class Filling {
    static class Lru<K, V> extends LinkedHashMap<K, V> {
      final int size;

      Lru(int size) {
        super(16, 0.75f, true);
        this.size = size;
      }

      @Override
      protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > size;
      }
    }

    static final Map<Integer, byte[]> FULL = new Lru<>(1234);
    static final Cache<Integer, byte[]> HALF =
        Caffeine.newBuilder().maximumSize(10_000).expireAfterAccess(Duration.ofHours(6)).build();

    static void run() {
      for (int i = 0; i < 4321; i++) {
        FULL.put(i, new byte[8000]);
        HALF.put(i, new byte[3000]);
      }
      HALF.cleanUp();
    }
  }

  @Leak({})
  static class Index {
    static @Nullable ByteBuffer data;
    static final ByteBuffer SCRATCH = ByteBuffer.allocate(16 << 20);

    static void run() throws IOException {
      try (FileChannel file =
          FileChannel.open(
              Files.createTempFile("index", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE)) {
        data = file.map(FileChannel.MapMode.READ_WRITE, 0, 300 << 20);
      }
    }
  }

  @Leak({})
  static class BusyPool {
    static final ExecutorService POOL =
        new ThreadPoolExecutor(
            8,
            8,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(500),
            new ThreadPoolExecutor.DiscardPolicy());
    static final CountDownLatch BUSY = new CountDownLatch(8);

    record Task(byte[] input) implements Runnable {
      @Override
      public void run() {
        Dump.hang(BUSY);
      }
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 300; i++) {
        POOL.execute(new Task(new byte[30_000]));
      }
      BUSY.await();
    }
  }
}
