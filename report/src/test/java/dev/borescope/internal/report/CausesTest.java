package dev.borescope.internal.report;

import static dev.borescope.internal.model.ThreadStates.IN_NATIVE;
import static dev.borescope.internal.model.ThreadStates.PARKED;
import static dev.borescope.internal.model.ThreadStates.RUNNING;
import static dev.borescope.internal.model.ThreadStates.SLEEPING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.SampleSink;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.report.findings.Finding;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsText;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ten seconds of a JVM, made up to show one rule each. */
class CausesTest {
  private static final long MILLIS = 1_000_000;
  private static final long START = 1_700_000_000_000L * MILLIS;
  private static final String SERVE = "org.eclipse.jetty.server.Server.handle ";
  private static final String QUERY =
      " org.pg.PgStatement.executeQuery sun.nio.ch.NioSocketImpl.read";
  private static final String CALL = " jdk.internal.net.http.HttpClientImpl.send";

  private final Profiles profiles = new Profiles(new Timeline());
  private final SampleSink sink = new SampleSink(profiles, "a.bore");
  private final Set<Kind> kinds = new HashSet<>(Set.of(Kind.CPU, Kind.WALL));
  private long pid = 1;

  @Test
  void pacingAndIdlenessAreNoFindingButAreNamed() {
    waits("worker", 8, 500, SLEEPING, "shop.Poller.run java.lang.Thread.sleep");
    waits("main", 1, 10_000, PARKED, "shop.Main.main java.util.concurrent.CompletableFuture.join");
    waits("reader", 4, 300, PARKED, "shop.Reader.run java.util.concurrent.ArrayBlockingQueue.take");

    assertThat(FindingsText.findings(findings(), 99))
        .contains("None. Checked: hot methods, SQL", "most often sleeping at Poller.run");
  }

  @ParameterizedTest
  @CsvSource({"10, ''", "400, slow-peer"})
  void aPeerIsSlowByEachCallAndNotByTheirSum(long millis, String type) {
    waits("worker", 8, millis, PARKED, "shop.Bank.ask" + CALL);

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource({"51234, 1, ''", "51234, 2, slow-peer", "6379, 1, slow-peer"})
  void anotherToolsReadsFromAnIdleClientAreNoSlowPeer(int port, int threads, String type) {
    pid = Source.NO_PID;
    LabelSet peer = Kind.IO.labelled("10.0.0.7:" + port);
    for (int read = 0; read < 10 * threads; read++) {
      String stack = "shop.Session.run sun.nio.ch.NioSocketImpl.read";
      add(Kind.IO, "io-" + read / 10, read % 10 * 1000L, 990, stack, peer, 1, 990 * MILLIS);
    }

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @Test
  void aWaitForALockHidesNoOtherWaitOfItsMethod() {
    waits("a", 8, 200, PARKED, "shop.Bank.ask java.util.concurrent.CompletableFuture.join");
    waits("b", 1, 200, PARKED, "shop.Bank.ask java.util.concurrent.locks.ReentrantLock.lock");

    assertThat(types()).containsExactly("waiting", "lock");
  }

  @Test
  void aPoolsWaitersBelongToTheStatementThatHasItsConnections() {
    waits("a", 2, 500, IN_NATIVE, SERVE + "shop.Sales.sum" + QUERY);
    waits(
        "b",
        20,
        500,
        PARKED,
        SERVE + "shop.Cart.show com.zaxxer.hikari.pool.HikariPool.getConnection");

    Finding first = findings().all().get(0);
    assertThat(types()).containsExactly("slow-statement");
    assertThat(first.line()).startsWith("Sales.sum");
    assertThat(first.costNanos()).isEqualTo(220_000 * MILLIS);
    assertThat(first.victims()).singleElement().asString().contains("200 s", "Cart.show");
  }

  @ParameterizedTest
  @CsvSource({"' java.lang.Thread.sleep', sleeping, executor", "'" + CALL + "', parked, slow-peer"})
  void aBacklogBelongsToWhateverHoldsTheThreadsOrElseToThePool(
      String leaf, String state, String type) {
    waits("mailer", 2, 200, state, "shop.Mail.send" + leaf);
    add(
        JvmKinds.BACKLOG,
        "mailer",
        0,
        10_000,
        "",
        JvmKinds.BACKLOG.labelled("mailer"),
        1,
        300_000 * MILLIS);

    assertThat(types()).containsExactly(type);
    assertThat(findings().all().get(0).line()).startsWith("Mail.send");
    assertThat(findings().all().get(0).costNanos()).isGreaterThanOrEqualTo(300_000 * MILLIS);
  }

  @Test
  void poolsThatAreBusyInOneMethodAreOneFinding() {
    for (String pool : List.of("east", "west")) {
      waits(pool, 2, 200, SLEEPING, "shop.Mail.send java.lang.Thread.sleep");
      add(
          JvmKinds.BACKLOG,
          pool,
          0,
          10_000,
          "",
          JvmKinds.BACKLOG.labelled(pool),
          1,
          20_000 * MILLIS);
    }

    assertThat(types()).containsExactly("executor");
    assertThat(findings().all().get(0).victims()).singleElement().asString().contains("20 s");
  }

  @Test
  void aBatchThatKeepsItsPoolBusyIsNoFinding() {
    for (String step : List.of("parse", "check", "price", "save")) {
      waits("batch", 1, 2500, RUNNING, "shop.Batch." + step);
    }
    add(
        JvmKinds.BACKLOG,
        "batch",
        0,
        10_000,
        "",
        JvmKinds.BACKLOG.labelled("batch"),
        1,
        900_000 * MILLIS);

    assertThat(types()).isEmpty();
  }

  @Test
  void aJvmsLoadOnItselfIsNotTheCause() {
    waits("client", 8, 400, PARKED, "shop.Load.get" + CALL);
    waits("http", 7, 400, ThreadStates.BLOCKED, SERVE + "shop.Ledger.post");

    assertThat(types()).containsExactly("lock");
  }

  @Test
  void whatIsHotOnlyWhileClassesLoadIsWarmingUp() {
    for (int half = 0; half <= 20; half++) {
      gauge(Gauge.METASPACE, 500L * half, Math.min(half, 8) * 5_000_000L);
    }
    for (int millis = 0; millis < 3900; millis += 10) {
      add(Kind.CPU, "main", millis, 0, "shop.Main.start", LabelSet.EMPTY, 1, 10 * MILLIS);
    }

    assertThat(FindingsText.findings(findings(), 99)).contains("after 4 s of warming up", "None.");
  }

  @ParameterizedTest
  @CsvSource({"5, ''", "20, threads"})
  void threadsLeakOnlyIfTheyGoOnGrowing(int lastStep, String type) {
    for (int step = 0; step <= 20; step++) {
      gauge(Gauge.THREADS, 500L * step, 20 + 10 * Math.min(step, lastStep));
    }

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource({"60, HEAP_AFTER_GC, heap", "86400, HEAP_AFTER_GC, ''", "86400, HEAP_LIVE, heap"})
  void anOldJvmsGrowthIsALeakOnlyIfWholeCollectionsLeaveIt(
      long uptimeSeconds, Gauge left, String type) {
    gauge(Gauge.UPTIME, 0, 1000 * uptimeSeconds * MILLIS);
    gauge(Gauge.HEAP_LIMIT, 0, 1_000_000_000);
    for (long second = 0; second < 10; second++) {
      gauge(left, 1000 * second, (100 + 5 * second) * 1_000_000);
    }

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @Test
  void aLeakIsListedBesideAPoolWhoseQueueDoesNotGrow() {
    waits("mailer", 2, 200, SLEEPING, "shop.Mail.send java.lang.Thread.sleep");
    add(
        JvmKinds.BACKLOG,
        "mailer",
        0,
        10_000,
        "",
        JvmKinds.BACKLOG.labelled("mailer"),
        1,
        20_000 * MILLIS);
    gauge(Gauge.HEAP_LIMIT, 0, 1_000_000_000);
    for (long second = 0; second < 10; second++) {
      gauge(Gauge.HEAP_LIVE, 1000 * second, 50_000_000 * second);
    }

    assertThat(types()).containsExactlyInAnyOrder("executor", "heap");
  }

  @ParameterizedTest
  @CsvSource({
    "0, ''",
    "5, 'The heap leaks 5 MB a second into Cart.items, most of it from Cart.add.'"
  })
  void aFieldThatDoesNotGrowShowsThatSurvivorsAreGarbage(long megabytes, String text) {
    survivorsPileUp();
    for (long second : List.of(2L, 5L, 8L)) {
      found(1000 * second - 500, 1000 * second);
      kept(second, 30 + megabytes * second);
    }

    assertThat(String.join("", findings().all().stream().map(Finding::text).toList()))
        .isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"2000, ''", "8000, heap"})
  void aFieldTooLargeToMeasureLeaksIfItStillHasOldObjects(long lifeMillis, String type) {
    survivorsPileUp();
    for (int sample = 1; sample <= 20; sample++) {
      found(8000 - lifeMillis * sample / 20, 8000);
    }

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource({"2000, 200, ''", "8000, 200, heap", "2000, 10, heap"})
  void aFieldThatTurnsOverLeaksOnlyIfItGrowsByHalf(long lifeMillis, long megabytes, String type) {
    survivorsPileUp();
    for (int sample = 1; sample <= 20; sample++) {
      found(8000 - lifeMillis * sample / 20, 8000);
    }
    for (long second : List.of(2L, 5L, 8L)) {
      kept(second, megabytes + 5 * second);
    }

    assertThat(String.join("", types())).isEqualTo(type);
  }

  private void kept(long second, long megabytes) {
    LabelSet field = JvmKinds.KEPT.labelled("shop.Cart.items");
    add(JvmKinds.KEPT, "(JVM)", 1000 * second, 0, "", field, 1, megabytes * 1_000_000);
  }

  private void survivorsPileUp() {
    gauge(Gauge.HEAP_LIMIT, 0, 1_000_000_000);
    for (long second = 0; second < 10; second++) {
      gauge(Gauge.HEAP_AFTER_GC, 1000 * second, (100 + 5 * second) * 1_000_000);
      for (Kind kind : List.of(Kind.ALLOC, Kind.LIVE)) {
        add(
            kind,
            "main",
            1000 * second + 1,
            0,
            "shop.Cart.add",
            kind.labelled("byte[]"),
            1,
            5_000_000);
      }
    }
  }

  private void found(long born, long walk) {
    add(
        JvmKinds.FOUND,
        "(JVM)",
        born,
        walk - born,
        "shop.Cart.add",
        JvmKinds.FOUND.labelled("shop.Cart.items"),
        1,
        500_000);
  }

  @ParameterizedTest
  @CsvSource({"1, ''", "6, repeated-statement"})
  void shortStatementsAreAFindingOnlyIfTheyComeInRuns(int looks, String type) {
    Random random = new Random(18);
    for (int thread = 0; thread < 8; thread++) {
      for (long start = 0; start < 10_000; start += 10L * looks) {
        boolean queries = random.nextInt(4) == 0;
        for (long at = start; at < start + 10L * looks; at += 10) {
          add(
              Kind.WALL,
              "http-" + thread,
              at,
              10,
              queries
                  ? SERVE + "shop.Cart.show" + QUERY
                  : "java.util.concurrent.ArrayBlockingQueue.take",
              Kind.WALL.labelled(queries ? IN_NATIVE : PARKED),
              1,
              10 * MILLIS);
        }
      }
    }
    for (String stack : List.of(SERVE.strip(), SERVE + "shop.Cart.show" + QUERY)) {
      add(Kind.CPU, "http-0", 0, 0, stack, LabelSet.EMPTY, 100, 1000 * MILLIS);
    }

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource({"0, ''", "8000, slow-statement"})
  void aShortStatementIsSlowIfItsDatabaseRunsInTheProcess(long cpuMillis, String type) {
    String stack = SERVE + "shop.Parcel.find org.h2.jdbc.JdbcPreparedStatement.executeQuery";
    LabelSet statement = Kind.SQL.labelled("select * from parcel where code = ?");
    add(Kind.SQL, "http-0", 0, 10_000, stack, statement, 1000, 8000 * MILLIS);
    add(Kind.CPU, "http-0", 0, 0, stack, LabelSet.EMPTY, cpuMillis / 10, cpuMillis * MILLIS);

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @Test
  void oneLoadBetweenTwoCollectionsIsNoLeak() {
    gauge(Gauge.HEAP_LIMIT, 0, 100_000_000);
    for (Gauge left : List.of(Gauge.HEAP_LIVE, Gauge.HEAP_AFTER_GC)) {
      gauge(left, 100, 2_000_000);
      gauge(left, 900, 22_000_000);
    }

    assertThat(types()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"poll, ''", "put, waiting"})
  void aRequestMayWaitForAMessageButNotForRoom(String call, String type) {
    waits(
        "http",
        3,
        1000,
        PARKED,
        SERVE
            + "shop.Inbox.next java.util.concurrent.ArrayBlockingQueue."
            + call
            + " java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject.await");

    assertThat(String.join("", types())).isEqualTo(type);
  }

  @Test
  void theApplicationsOwnStatementsAndLoansAreNoDatabase() {
    waits(
        "job",
        4,
        500,
        SLEEPING,
        "shop.MonthlyStatementJob.execute shop.Desk.borrowBook java.lang.Thread.sleep");

    assertThat(types()).isEmpty();
  }

  @Test
  void aCompilerThatWasSwitchedOffByHandHasNoFullCache() {
    gauge(Gauge.COMPILER_OFF, 0, 1);
    gauge(Gauge.CODE_CACHE_FULL, 0, 0);

    assertThat(types()).isEmpty();
  }

  @Test
  void aHelperThatSleepsIsSeenThrough() {
    waits("http", 3, 500, SLEEPING, SERVE + "shop.Bank.ask shop.Time.nap java.lang.Thread.sleep");

    assertThat(findings().all()).extracting(Finding::line).containsExactly("Bank.ask(Bank.java:1)");
  }

  @Test
  void throttlingComesBeforeTheMethodThatUsesUpTheQuota() {
    Map.of(
            Gauge.CPU,
            5000 * MILLIS,
            Gauge.THROTTLED,
            5000 * MILLIS,
            Gauge.PERIODS,
            100L,
            Gauge.THROTTLED_PERIODS,
            90L)
        .forEach(
            (gauge, value) -> {
              gauge(gauge, 0, 0);
              gauge(gauge, 9999, value);
            });
    gauge(Gauge.CPU_LIMIT, 0, 500);
    add(Kind.CPU, "a", 0, 0, "shop.Tax.rate", LabelSet.EMPTY, 500, 5000 * MILLIS);

    assertThat(types()).containsExactly("throttling", "cpu");
    assertThat(findings().all().get(0).text()).contains("0.5 CPUs", "90% of its periods");
  }

  /** Each thread waits again and again, for the whole time. */
  private void waits(String pool, int threads, long millis, String state, String stack) {
    for (int thread = 0; thread < threads; thread++) {
      for (long start = 0; start < 10_000; start += millis) {
        add(
            Kind.WALL,
            pool + "-" + thread,
            start,
            millis,
            stack,
            Kind.WALL.labelled(state),
            millis / 10,
            millis * MILLIS);
      }
    }
  }

  private void gauge(Gauge gauge, long millis, long value) {
    profiles.gaugesOf("a.bore").add(gauge, START + millis * MILLIS, value);
  }

  private void add(
      Kind kind,
      String thread,
      long start,
      long millis,
      String stack,
      LabelSet labels,
      long count,
      long value) {
    List<Frame> frames =
        stack.isEmpty()
            ? List.of(Frame.thread(thread))
            : Stream.of(stack.split(" ")).map(TestProfile::java).toList();
    kinds.add(kind);
    sink.add(
        new Sample(
            kind,
            START + start * MILLIS,
            millis * MILLIS,
            ThreadIdentity.named(thread),
            profiles.stacks().add(frames),
            labels,
            null,
            count,
            value));
  }

  private List<String> types() {
    return findings().all().stream().map(Finding::type).toList();
  }

  private Findings findings() {
    for (Kind kind : kinds) {
      if (profiles.of(kind).sources().isEmpty()) {
        profiles
            .of(kind)
            .addSource(
                new Source(
                    "a.bore",
                    pid,
                    "shop.Main",
                    "",
                    Instant.EPOCH.plusNanos(START),
                    10_000 * MILLIS,
                    10 * MILLIS,
                    false,
                    500,
                    500,
                    0,
                    0,
                    true,
                    List.of()));
      }
    }
    return new Findings(profiles);
  }
}
