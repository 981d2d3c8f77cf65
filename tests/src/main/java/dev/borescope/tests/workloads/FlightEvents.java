package dev.borescope.tests.workloads;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jfr.Configuration;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.Unsigned;

/**
 * Does known amounts of work, each under Flight Recorder's settings for it, in a file of its own.
 */
public final class FlightEvents {
  public static final int READS = 5;
  public static final int READ_MILLIS = 60;
  public static final int FILE_BYTES = 12_345;
  public static final int EXCEPTIONS = 300;
  public static final int ERRORS = 7;
  public static final int STORM = 50_000;
  public static final int THREAD_DUMPS = 9;
  public static final long ALLOCATED_BYTES = 400L << 20;

  private static final String NEW_TLAB = "jdk.ObjectAllocationInNewTLAB";
  private static final String OUTSIDE_TLAB = "jdk.ObjectAllocationOutsideTLAB";
  private static final String WEIGHTED = "jdk.ObjectAllocationSample";

  static volatile Object sink = "";

  private FlightEvents() {}

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ParseException {
    Map<String, String> all =
        new HashMap<>(Configuration.getConfiguration("profile").getSettings());
    all.put("jdk.JavaExceptionThrow#enabled", "true");
    all.put("jdk.JavaExceptionThrow#throttle", "off");
    all.put("jdk.FileWrite#threshold", "0 ms");
    record("events.jfr", all, FlightEvents::troubles);
    record("inside.jfr", on(WEIGHTED, NEW_TLAB), FlightEvents::allocate);
    record("outside.jfr", on(WEIGHTED, OUTSIDE_TLAB), FlightEvents::allocate);
    record("only-outside.jfr", on(OUTSIDE_TLAB), FlightEvents::allocate);
    if (Runtime.version().feature() >= 25) {
      Map<String, String> throttled = on("jdk.JavaExceptionThrow", "jdk.ExceptionStatistics");
      throttled.put("jdk.JavaExceptionThrow#throttle", "300/s");
      throttled.put("jdk.ExceptionStatistics#period", "everyChunk");
      record("storm.jfr", throttled, () -> fail(STORM));
      Map<String, String> idle = on("jdk.ExecutionSample", "jdk.CPUTimeSample");
      idle.put("jdk.ExecutionSample#period", "1 ms");
      idle.put("jdk.CPUTimeSample#throttle", "1000 s");
      record("idle.jfr", idle, () -> Burn.cpu(200));
    }
    // Last, since every later file would have these types.
    record("datadog.jfr", on(), FlightEvents::imitateDatadog);
  }

  private static Map<String, String> on(String... events) {
    Map<String, String> settings = new HashMap<>(Map.of("jdk.ActiveSetting#enabled", "true"));
    for (String event : events) {
      settings.put(event + "#enabled", "true");
      settings.put(event + "#stackTrace", "true");
    }
    return settings;
  }

  private static void record(String file, Map<String, String> settings, Work work)
      throws IOException, InterruptedException {
    try (Recording recording = new Recording(settings)) {
      recording.start();
      // A thread's first sample can have all that it allocated before.
      Thread worker =
          new Thread(
              () -> {
                try {
                  work.run();
                } catch (IOException | InterruptedException e) {
                  throw new IllegalStateException(e);
                }
              },
              "worker");
      worker.start();
      worker.join();
      recording.stop();
      recording.dump(Path.of(file));
    }
  }

  private static void troubles() throws IOException, InterruptedException {
    askSlowPeer();
    try (OutputStream out = new FileOutputStream("written")) {
      out.write(new byte[FILE_BYTES]);
    }
    fail(EXCEPTIONS);
    for (int each = 0; each < ERRORS; each++) {
      sink = new AssertionError();
    }
    for (int each = 0; each < THREAD_DUMPS; each++) {
      sink = ManagementFactory.getThreadMXBean().dumpAllThreads(false, false);
    }
  }

  private static void askSlowPeer() throws IOException, InterruptedException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket served = server.accept()) {
      System.out.println(server.getLocalPort());
      Thread asking = Thread.currentThread();
      for (int each = 0; each < READS; each++) {
        Thread peer = new Thread(() -> answer(asking, served));
        peer.start();
        sink = client.getInputStream().read();
        peer.join();
      }
    }
  }

  private static void answer(Thread asking, Socket served) {
    try {
      while (Stream.of(asking.getStackTrace())
          .noneMatch(it -> it.getMethodName().equals("implRead"))) {
        Thread.sleep(1);
      }
      Thread.sleep(READ_MILLIS);
      served.getOutputStream().write(1);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void fail(int times) {
    for (int each = 0; each < times; each++) {
      sink = new ArithmeticException();
    }
  }

  /** Half of it is too large for a TLAB. */
  private static void allocate() {
    for (long bytes = 0; bytes < ALLOCATED_BYTES; bytes += 2 << 20) {
      sink = new byte[1 << 20];
      for (int each = 0; each < 1024; each++) {
        sink = new byte[1024 - 16];
      }
    }
  }

  private static void imitateDatadog() {
    new Log().commit();
    new Endpoint().commit();
    new Cpu().commit();
    new Wall().commit();
    new Allocated().commit();
    new Thrown().commit();
    new Thrown().commit();
    new ThrownCount().commit();
    new Unknown().commit();
  }

  @Name("profiler.Log")
  static final class Log extends Event {}

  @Name("datadog.LaterSample")
  static final class Unknown extends Event {}

  @Name("datadog.Endpoint")
  static final class Endpoint extends Event {
    String endpoint = "GET /cart";
    @Unsigned long localRootSpanId = 7;
  }

  @Name("datadog.ExecutionSample")
  static final class Cpu extends Event {
    long weight = 3;
    long localRootSpanId = 7;
  }

  @Name("datadog.MethodSample")
  static final class Wall extends Event {
    String state = "PARKED";
    long weight = 2;
  }

  @Name("datadog.ObjectSample")
  static final class Allocated extends Event {
    Class<?> objectClass = String.class;
    long size = 24;
    float weight = 1000.5f;
  }

  @Name("datadog.ExceptionSample")
  static final class Thrown extends Event {
    String type = "a.Fault";
  }

  @Name("datadog.ExceptionCount")
  static final class ThrownCount extends Event {
    String type = "a.Fault";
    long count = 101;
  }
}
