package com.acme.leaks.second;

import com.acme.incidents.support.Database;
import com.acme.incidents.support.Spring;
import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import jakarta.servlet.http.HttpSession;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Leaks that were written after the rules had passed the first set. */
@SuppressWarnings("all") // The faults are meant.
final class Services {
  private Services() {}

  @Leak({"sessions", "StandardSession"})
  @RestController
  static class HttpSessions {
    @GetMapping("/cart/{id}")
    String cart(HttpSession session) {
      session.setAttribute("cart", new byte[12_000]);
      return "ok";
    }

    static void run() throws IOException {
      Dump.get(Spring.mvc(HttpSessions.class), "/cart/", 1200);
    }
  }

  @Leak({"Statements.connection"})
  static class Statements {
    static @Nullable Connection connection;

    static void run() throws SQLException {
      Connection open = Database.hikari("reports", 2, Database.embedded()).getConnection();
      connection = open;
      for (int i = 0; i < 1500; i++) {
        open.createStatement()
            .executeQuery("select * from customers where id < " + (200 + i % 50))
            .next();
      }
    }
  }

  @Leak({"Replicator.out"})
  static class Replication {
    record Update(long id, byte[] row) implements Serializable {}

    record Replicator(ObjectOutputStream out) {}

    static final List<Replicator> PEERS = new ArrayList<>();

    static void run() throws IOException {
      PEERS.add(new Replicator(new ObjectOutputStream(OutputStream.nullOutputStream())));
      for (int i = 0; i < 40_000; i++) {
        PEERS.get(0).out.writeObject(new Update(i, new byte[300]));
      }
    }
  }

  @Leak({"DeleteOnExitHook.files"})
  static class TemporaryFiles {
    static void run() {
      String folder = "/no-such-folder-" + UUID.randomUUID();
      for (int i = 0; i < 100_000; i++) {
        new File(folder, "upload-" + i + ".part").deleteOnExit();
      }
    }
  }

  @Leak({"Bus.BUS", "$Screen"})
  static class Bus {
    static final EventBus BUS = new EventBus();

    static class Screen {
      final long[] layout = new long[800];

      @Subscribe
      void on(String event) {
        layout[0]++;
      }
    }

    static void run() {
      for (int i = 0; i < 2000; i++) {
        BUS.register(new Screen());
      }
    }
  }

  @Leak({"Tags.BY_TAG", "$Hit"})
  static class Tags {
    record Hit(long time, String path) {}

    static final ListMultimap<String, Hit> BY_TAG = ArrayListMultimap.create();

    static void run() {
      for (int i = 0; i < 200_000; i++) {
        BY_TAG.put("tag" + i % 40, new Hit(i, "/p/" + i));
      }
    }
  }

  @Leak({"Shard.seen"})
  static class Shards {
    record Shard(Set<UUID> seen) {}

    static final Shard[] SHARDS = new Shard[64];

    static void run() {
      Arrays.setAll(SHARDS, at -> new Shard(new HashSet<>()));
      for (int i = 0; i < 200_000; i++) {
        SHARDS[i % 64].seen.add(new UUID(i, 31L * i * i));
      }
    }
  }

  @Leak({"Room.log"})
  static class Rooms {
    record Room(String name, StringBuilder log) {}

    static final Map<String, Room> ROOMS = new TreeMap<>();

    static void run() {
      for (int i = 0; i < 400_000; i++) {
        ROOMS
            .computeIfAbsent("room" + i % 300, name -> new Room(name, new StringBuilder()))
            .log
            .append("somebody said something ")
            .append(i);
      }
    }
  }

  @Leak({"Stack.slots", "$Frame"})
  static class StaleSlots {
    record Frame(byte[] locals) {}

    static class Stack {
      Object[] slots = new Object[16];
      int size;

      void push(Object item) {
        if (size == slots.length) {
          slots = Arrays.copyOf(slots, 2 * size);
        }
        slots[size++] = item;
      }
    }

    static final Stack STACK = new Stack();

    static void run() {
      for (int i = 0; i < 12_000; i++) {
        STACK.push(new Frame(new byte[1000]));
      }
      STACK.size = 0;
    }
  }

  @Leak({"BrokenLru.RESULTS"})
  static class BrokenLru {
    static class Lru extends LinkedHashMap<String, byte[]> {
      final int maxEntries = 500;

      Lru() {
        super(16, 0.75f, true);
      }

      boolean removeEldest() {
        return size() > maxEntries;
      }
    }

    static final Lru RESULTS = new Lru();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        RESULTS.put("query" + i, new byte[600]);
        RESULTS.get("query" + i / 2);
      }
    }
  }

  @Leak({"Client.pending", "CompletableFuture"})
  static class LostReplies {
    record Client(Map<Long, CompletableFuture<String>> pending) {}

    static final Client CLIENT = new Client(new ConcurrentSkipListMap<>());

    static void run() {
      for (long i = 0; i < 100_000; i++) {
        byte[] request = new byte[1000];
        CompletableFuture<String> reply = new CompletableFuture<>();
        reply.thenApply(text -> text + request.length);
        CLIENT.pending.put(i, reply);
        if (i % 10 != 0) {
          CLIENT.pending.remove(i);
        }
      }
    }
  }

  @Leak({"Callbacks.SHUTDOWN", "Callbacks$Call"})
  static class Callbacks {
    record Call(byte[] body) {}

    static final CompletableFuture<Void> SHUTDOWN = new CompletableFuture<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        Call call = new Call(new byte[500]);
        SHUTDOWN.thenRun(call::hashCode);
      }
    }
  }

  @Leak({"Indexes.BY_NAME", "Indexes.BY_TIME", "Indexes.BY_OWNER"})
  static class Indexes {
    record Job(int id, byte[] input) {}

    record Ticket(Job job) {}

    static final Map<String, Job> BY_NAME = new LinkedHashMap<>();
    static final Map<Integer, Ticket> BY_TIME = new TreeMap<>();
    static final Map<Integer, List<Job>> BY_OWNER = new HashMap<>();

    static void run() {
      for (int i = 0; i < 15_000; i++) {
        Job job = new Job(i, new byte[700]);
        BY_NAME.put("job" + i, job);
        BY_TIME.put(i, new Ticket(job));
        BY_OWNER.computeIfAbsent(i % 2000, owner -> new ArrayList<>()).add(job);
      }
    }
  }

  @Leak({"Cleaned$Handle", "clean"})
  static class Cleaned {
    static final Cleaner CLEANER = Cleaner.create();

    static class Handle {
      final byte[] state = new byte[1000];

      Handle() {
        CLEANER.register(this, () -> Arrays.fill(state, (byte) 0));
      }
    }

    static void run() {
      for (int i = 0; i < 12_000; i++) {
        new Handle();
      }
    }
  }

  @Leak({"Frames.UNSENT"})
  static class Frames {
    static final Queue<ByteBuf> UNSENT = new ArrayDeque<>();

    static void run() {
      for (int i = 0; i < 1500; i++) {
        UNSENT.add(PooledByteBufAllocator.DEFAULT.directBuffer(65_536));
      }
    }
  }

  @Leak({"Results.CACHES"})
  static class Results {
    static final ConcurrentMapCacheManager CACHES = new ConcurrentMapCacheManager();

    static void run() {
      for (int i = 0; i < 60_000; i++) {
        Objects.requireNonNull(CACHES.getCache("search"))
            .put("query " + i, "result ".repeat(20) + i);
      }
    }
  }

  @Leak({"Async.resize", "lambdas of"})
  static class Async {
    static final CountDownLatch BUSY = new CountDownLatch(2);
    static final ForkJoinPool POOL = new ForkJoinPool(2);

    static int resize(byte[] image) {
      Dump.hang(BUSY);
      return image.length;
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 12_000; i++) {
        byte[] image = new byte[1000];
        CompletableFuture.supplyAsync(() -> resize(image), POOL);
      }
      BUSY.await();
    }
  }

  @Leak({"Notifier.executor", "Notifier.push"})
  static class Notifications {
    static final CountDownLatch BUSY = new CountDownLatch(4);

    record Notifier(ThreadPoolTaskExecutor executor) {
      void push(char[] text) {
        Dump.hang(BUSY);
      }
    }

    static final List<Notifier> BEANS = new ArrayList<>();

    static void run() throws InterruptedException {
      Notifier notifier = new Notifier(new ThreadPoolTaskExecutor());
      BEANS.add(notifier);
      notifier.executor.setCorePoolSize(4);
      notifier.executor.initialize();
      for (int i = 0; i < 20_000; i++) {
        char[] text = new char[300];
        notifier.executor.execute(() -> notifier.push(text));
      }
      BUSY.await();
    }
  }

  @Leak({"Consumer.inbox", "$Message"})
  static class SlowConsumer {
    record Message(byte[] body) {}

    static class Consumer extends Thread {
      final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
      final CountDownLatch started = new CountDownLatch(1);

      @Override
      public void run() {
        Dump.hang(started);
      }
    }

    static void run() throws InterruptedException {
      Consumer consumer = new Consumer();
      consumer.start();
      consumer.started.await();
      for (int i = 0; i < 40_000; i++) {
        consumer.inbox.add(new Message(new byte[250]));
      }
    }
  }

  @Leak({"120 threads", "$Heartbeat"})
  static class Timers {
    static class Heartbeat extends TimerTask {
      @Override
      public void run() {}
    }

    static void run() {
      for (int i = 0; i < 120; i++) {
        new Timer().schedule(new Heartbeat(), 3_600_000, 3_600_000);
      }
    }
  }

  @Leak({"400 threads", "Watchers.watch"})
  static class Watchers {
    static final CountDownLatch STARTED = new CountDownLatch(400);

    static void watch() {
      Dump.hang(STARTED);
    }

    static void run() throws InterruptedException {
      for (int i = 0; i < 400; i++) {
        new Thread(Watchers::watch, "watch-" + UUID.randomUUID()).start();
      }
      STARTED.await();
    }
  }

  /** What is loaded again for each rule. */
  public static class Rule {}

  @Leak({"Scripts.COMPILED", "ClassLoader"})
  static class Scripts {
    static final Map<String, Object> COMPILED = new HashMap<>();

    static void run() throws ReflectiveOperationException {
      for (int i = 0; i < 200; i++) {
        COMPILED.put("rule" + i, Dump.create(Dump.deployment(), Rule.class));
      }
    }
  }

  @Leak(
      value = {"Download.fetch", "ByteArrayOutputStream"},
      flags = "-Xmx64m")
  static class Download {
    static int fetch() {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      while (body.size() >= 0) {
        body.writeBytes(new byte[8192]);
      }
      return body.size();
    }

    static void run() throws InterruptedException {
      Dump.in("download", Download::fetch);
    }
  }

  @Leak(
      value = {"Photos.ORIGINALS"},
      flags = {"-Xmx64m", "-XX:+UseG1GC"})
  static class Photos {
    static final Map<Integer, byte[]> ORIGINALS = new Hashtable<>();

    static void run() {
      for (int i = 0; i < 1000; i++) {
        ORIGINALS.put(i, new byte[530_000]);
      }
    }
  }

  @Leak(
      value = {"Oversized.TILES"},
      flags = {"-Xmx48m", "-XX:+UseSerialGC"})
  static class Oversized {
    static final Map<Integer, byte[]> TILES =
        CacheBuilder.newBuilder().maximumSize(10_000).<Integer, byte[]>build().asMap();

    static void run() {
      for (int i = 0; i < 10_000; i++) {
        TILES.put(i, new byte[8000]);
      }
    }
  }
}
