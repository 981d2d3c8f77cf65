package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each rule of {@code heap leaks}, on programs of the corpus. Several share a JVM, to be quick. */
class LeakCausesTest extends HeapTestBase {
  private static final Path TARGET = Project.ROOT.resolve("tests/incidents/target");
  private static final String HEAPS = "com.acme.leaks.first.Heaps$";
  private static final String RUNNERS = "com.acme.leaks.first.Runners$";
  private static final String HEALTHY = "com.acme.leaks.first.Healthy$";

  @Test
  void eachFaultOfACollectionIsNamed() throws IOException {
    dump(
        Jdk.current(),
        "-Xmx300m",
        HEAPS,
        "TwoBeans Spread Listeners MutableKey ChangedOrder NoHashCode WeakMap GuavaCache"
            + " CaffeineCache ClassValues Direct Mapped");
    JsonValue leaks = heap("leaks a.hprof --threshold 2 -n 30");

    assertThat(suspect(leaks, "shared", "$Session").texts("heldBy"))
        .containsExactlyInAnyOrder(
            HEAPS + "TwoBeans$Registry.byId", HEAPS + "TwoBeans$Metrics.all");
    JsonValue spread = suspect(leaks, "spread", "200 each");
    assertThat(spread.texts("heldBy"))
        .containsExactly(HEAPS + "Spread$Account.history", HEAPS + "Spread.ACCOUNTS");
    assertThat(spread.get("pile").number("objects")).isEqualTo(200_000);
    suspect(leaks, "finished", "Listeners.SETTINGS", "$Window", "closed");
    suspect(leaks, "keys", "MutableKey.IN_FLIGHT", "all equal", "keys changed");
    suspect(leaks, "keys", "ChangedOrder.OPEN", "probably changed");
    suspect(leaks, "keys", "NoHashCode.RATES", "lacks hashCode");
    suspect(leaks, "weak-keys", "WeakMap.META", "Meta.owner");
    suspect(leaks, "holder", "Guava cache", "GuavaCache.QUOTES", "12,000 entries", "$Quote");
    suspect(leaks, "holder", "Caffeine cache", "CaffeineCache.QUOTES", "12,000 entries", "$Quote");
    assertThat(suspect(leaks, "class-value", "ClassValues.CACHE").number("retainedBytes"))
        .isBetween(10_160_000L, 10_300_000L);
    assertThat(leaks.list("suspects").subList(0, 2))
        .extracting(one -> one.texts("heldBy").get(0), one -> one.number("offHeapBytes"))
        .containsExactly(
            tuple(HEAPS + "Mapped.SEGMENTS", 200L << 20), tuple(HEAPS + "Direct.OPEN", 100L << 20));

    JsonValue paths = heap("paths a.hprof " + HEAPS + "TwoBeans$Session");
    assertThat(paths.number("shared")).isEqualTo(5000);
    assertThat(paths.list("routes"))
        .extracting(route -> route.text("holder"))
        .containsOnly(HEAPS + "TwoBeans$Registry.byId", HEAPS + "TwoBeans$Metrics.all");
  }

  @Test
  void eachFaultOfThreadsAndLoadersIsNamed() throws IOException {
    Jdk jdk = Jdk.all().stream().max(Comparator.comparingInt(Jdk::feature)).orElseThrow();
    dump(
        jdk,
        "-Xmx300m",
        RUNNERS,
        "Backlog Timeouts Finalizers Pools InstanceLocals RedeployMixed"
            + (jdk.feature() >= 21 ? " Virtual" : ""));
    JsonValue leaks = heap("leaks a.hprof --threshold 2 -n 30");

    JsonValue workers =
        suspect(leaks, "backlog", "Backlog.POOL", "19,998 tasks", "$SendMail")
            .list("threads")
            .get(0);
    assertThat(workers.texts("stack")).anyMatch(frame -> frame.contains("SendMail.run("));
    suspect(leaks, "backlog", "Timeouts.TIMER", "cancelled");
    suspect(leaks, "finalizer", "$Image", "Link.finalize(");
    suspect(leaks, "threads", "300 threads", "per-request-N", "idle", "never shut down");
    suspect(leaks, "weak-keys", "Formatter.buffer", "5,000 values");
    suspect(leaks, "class-loader", "5 java", "WebApp.CONTEXT", "library-cleaner", "ShutdownHooks");
    if (jdk.feature() >= 21) {
      suspect(
          leaks, "threads", "6,000 virtual", jdk.feature() > 21 ? "Virtual.handle(" : "lambdas");
    }
  }

  @Test
  void suspectsThatOverlapSaySo() throws IOException {
    dump(Jdk.current(), "-Xmx200m", RUNNERS, "LadenThreads");

    assertThat(heap("leaks a.hprof").list("suspects"))
        .extracting(one -> one.text("kind"), one -> one.list("overlaps").size())
        .containsExactly(tuple("threads", 0), tuple("thread-local", 1));
    assertThat(succeed(command("heap leaks a.hprof")))
        .contains("Overlaps suspect 1: both count the same 10 MB");
  }

  @Test
  void whatIsBoundedSoftOrGarbageIsNoSuspect() throws IOException {
    dump(
        Jdk.current(),
        "-Xmx400m -Xmn300m -XX:+UseSerialGC -Dgarbage=true",
        HEALTHY,
        "Lru Plugins Soft BoundedGuava RecentEvents Garbage");

    assertThat(succeed(command("heap leaks a.hprof")).replace("\n   ", " "))
        .startsWith("No suspect")
        .contains(
            "of the dump) is unreachable",
            "LRU cache at its limit",
            "Only soft or weak references",
            "Its maximum is 4,000",
            "RecentEvents.MAX_EVENTS");
  }

  /** The jar renames its own H2, and must still know the application's. */
  @Test
  void norIsAnEmbeddedDatabasesData() throws IOException {
    dump(Jdk.current(), "-Xmx400m", "com.acme.leaks.second.Healthy$", "Warehouse");

    assertThat(succeed(command("heap leaks a.hprof")).replace("\n   ", " "))
        .startsWith("No suspect")
        .contains("embedded database's data");
  }

  @Test
  void anOutOfMemoryErrorComesFirst() throws IOException {
    String options = "-Xmx48m -XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError";
    dump(Jdk.current(), options + " -XX:HeapDumpPath=a.hprof", HEAPS, "Upload");
    dump(Jdk.current(), options + " -XX:HeapDumpPath=full.hprof", HEAPS, "Export");

    assertThat(succeed(command("heap leaks a.hprof")))
        .startsWith(
            "java.lang.OutOfMemoryError in thread \"upload-3\", at " + HEAPS + "Upload.readBody(")
        .contains("1. One request");
    JsonValue full = heap("leaks full.hprof");
    assertThat(full.get("outOfMemory").text("heapWasFull")).isEqualTo("true");
    assertThat(full.list("suspects").get(0).text("description"))
        .contains("Export.loadAll(", "export-7", "$Row");
  }

  /** The one suspect of a kind or cause whose description has some words. */
  private static JsonValue suspect(JsonValue leaks, String sort, String... words) {
    List<JsonValue> found = new ArrayList<>(leaks.list("suspects"));
    found.removeIf(one -> !Stream.of(words).allMatch(one.text("description")::contains));
    assertThat(found)
        .as(
            "%s in %s",
            List.of(words),
            leaks.list("suspects").stream().map(one -> one.text("description")).toList())
        .hasSize(1);
    JsonValue one = found.get(0);
    assertThat(one.text(one.fields().containsKey("cause") ? "cause" : "kind")).isEqualTo(sort);
    return one;
  }

  private void dump(Jdk jdk, String options, String prefix, String programs) throws IOException {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java")));
    command.addAll(List.of(options.split(" ", -1)));
    String libraries = Files.readString(TARGET.resolve("classpath")).strip();
    command.addAll(
        List.of(
            "-cp", TARGET.resolve("classes") + ":" + libraries, "com.acme.leaks.Dump", "a.hprof"));
    Stream.of(programs.split(" ", -1)).forEach(program -> command.add(prefix + program));
    Fork.Result result = Fork.run(Fork.command(directory, command));
    assertThat(directory.resolve("a.hprof")).as(result.err()).exists();
  }
}
