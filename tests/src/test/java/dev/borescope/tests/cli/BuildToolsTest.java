package dev.borescope.tests.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.tests.cli.Shell.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reports on JVMs that a build tool or JMH forks, or that a jar's manifest starts. */
class BuildToolsTest extends CommandTestBase {
  private static final String SPIN =
      """
      static long spin(long millis) {
        long value = 1;
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
          for (int round = 0; round < 100_000; round++) value = value * 31 + (value >>> 3);
        }
        return value;
      }
      """;

  @Test
  void mavensTestsAreReportedAndAreTheApplicationThoughUnderALibrarysName() throws Exception {
    // Our own parent names the plugins and libraries that are at hand offline.
    write(
        "pom.xml",
        """
        <project><modelVersion>4.0.0</modelVersion><artifactId>shop</artifactId>
          <parent><groupId>dev.borescope</groupId><artifactId>borescope-parent</artifactId>
            <version>%s</version><relativePath>%s</relativePath></parent>
        </project>
        """
            .formatted(
                shell.borescope("--version").out().strip().replace("borescope ", ""),
                shell.file("").toRealPath().relativize(Shell.ROOT.toRealPath())));
    write(
        "src/test/java/org/apache/shop/CartTest.java",
        "package org.apache.shop; class CartTest {"
            + " @org.junit.jupiter.api.Test void total() { org.h2.Db.query(); } }");
    write(
        "src/test/java/org/h2/Db.java",
        "package org.h2; public class Db { public static void query() { spin(700); }" + SPIN + "}");

    Result run =
        shell.run(
            "MAVEN_OPTS='-Xmx256m -XX:TieredStopAtLevel=1' \"$BORESCOPE\" run --interval 2ms -o mvn.bore"
                + " -- mvn -B -q -o compiler:testCompile surefire:test -DargLine=-Xmx64m >&2");

    assertThat(run.assertDone().err())
        .contains("left out Maven (mvn.bore)", "under org.apache.shop.CartTest.total")
        .containsPattern("report mvn-\\d+.bore\n")
        .doesNotContain("plexus");
  }

  @Test
  void eachRunKeepsItsForksOrElseItsBuildTool() throws Exception {
    String daemon = "org.gradle.launcher.daemon.bootstrap.GradleDaemon";
    String worker = "worker.org.gradle.process.internal.worker.GradleWorkerMain";
    jvm("a-client", "org.gradle.wrapper.GradleWrapperMain", "");
    jvm("a-daemon", daemon, "");
    jvm("a-javac", worker, Bore.GRADLE_WORKER);
    jvm("a-tests", worker, "");
    jvm("b-client", "org.gradle.launcher.GradleMain", "");
    jvm("b-daemon", daemon, "");
    jvm("b-version", "", Bore.VERSION_CHECK);

    Result both = shell.borescope("report *.bore").assertDone();
    assertThat(both.out().lines().filter(line -> line.matches("\\S+\\.bore:.*")))
        .map(line -> line.substring(0, line.indexOf('.')))
        .containsExactly("a-tests", "b-daemon");
    assertThat(both.err()).contains("Gradle's daemon (a-daemon.bore)").hasLineCount(1);

    Result alone = shell.borescope("report a-client.bore").assertDone();
    assertThat(alone.out()).startsWith("a-client.bore");
    assertThat(alone.err()).contains("--no-daemon").hasLineCount(1);
  }

  @Test
  void jmhsSamplesHaveTheirBenchmarkAndLackTheWarmUp() throws Exception {
    write(
        "Bench.java",
        """
        package shop;
        import org.openjdk.jmh.annotations.*;
        @State(Scope.Thread) public class Bench {
          @Param("20") int millis;
          boolean warms;
          @Setup(Level.Iteration) public void begin(org.openjdk.jmh.infra.IterationParams it) {
            warms = it.getType() == org.openjdk.jmh.runner.IterationType.WARMUP;
          }
          @Benchmark public long sum() { return warms ? warming() : measured(); }
          long warming() { return spin(millis); }
          long measured() { return spin(millis); }
        """
            + SPIN
            + "}");
    String jmh =
        Stream.of(System.getProperty("java.class.path").split(":", -1))
            .filter(jar -> jar.matches(".*/(jmh-|jopt-simple|commons-math3)[^/]*"))
            .collect(joining(":"));

    Result run =
        shell.run(
            """
            export CLASSPATH='%s:out'
            javac -J-Xmx128m -processor org.openjdk.jmh.generators.BenchmarkProcessor -d out Bench.java
            "$BORESCOPE" run --cpu --wall --interval 2ms -o jmh.bore -- java -Xmx64m \\
              -Djmh.ignoreLock=true org.openjdk.jmh.Main -f 1 -wi 1 -w 400ms -i 2 -r 200ms
            """
                .formatted(jmh));

    assertThat(run.assertDone().err())
        .contains("JMH's host (jmh.bore)", "warm-up is left out")
        .doesNotContain("No stack was taken", "already loaded");
    for (String kind : new String[] {"cpu", "wall"}) {
      assertThat(report("--where benchmark=*.sum --by params --json --kind " + kind))
          .contains("Bench.measured", "millis=20")
          .doesNotContain("Bench.warming");
    }
    assertThat(report("--where iteration=warmup --json"))
        .contains("Bench.warming")
        .doesNotContain("Bench.measured");
  }

  @Test
  void aJarsMainClassIsKnownAndTheRecordedChoiceHoldsUntilAnotherIsGiven() throws Exception {
    write(
        "Main.java",
        "package org.apache.shop; public class Main { public static void main(String[] none) {"
            + " new Thread(new Job()).start(); } }"
            + " class Job implements Runnable { public void run() { org.h2.Db.query(); } }");
    write(
        "Db.java",
        "package org.h2; public class Db { public static void query() { spin(300); }" + SPIN + "}");
    shell
        .run(
            """
            javac -J-Xmx128m -d out *.java && jar cfe shop.jar org.apache.shop.Main -C out . &&
            "$BORESCOPE" run --interval 2ms --app org/h2/* -o db.bore -- java -Xmx64m -jar shop.jar
            """)
        .assertDone();

    assertThat(report(""))
        .contains("org.h2.Db.spin(Db.java:")
        .doesNotContainPattern("(?<!Main\\.main)\\(Main\\.java:");
    assertThat(report("--app org.apache.shop")).contains("Job.run(Main.java:1)");
    assertThat(
            shell
                .borescope("run --interval 2ms -o app.bore -- java -Xmx64m -jar shop.jar")
                .assertDone()
                .err())
        .contains("Job.run(Main.java:1)");
    assertThat(shell.borescope("diff app.bore db.bore --app org.h3").assertDone().err())
        .contains("no stack has a method in --app org.h3");
  }

  private String report(String flags) throws Exception {
    return shell
        .run("set -- *.bore; set -f; \"$BORESCOPE\" report \"$@\" " + flags)
        .assertDone()
        .out();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(shell.file(name).getParent());
    Files.writeString(shell.file(name), text);
  }

  /** The name's first letter is its run. */
  private void jvm(String name, String mainClass, String role) throws IOException {
    try (OutputStream out = Files.newOutputStream(shell.file(name + ".bore"))) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.RUN, name.substring(0, 1));
      writer.property(Bore.MAIN_CLASS, mainClass);
      if (!role.isEmpty()) {
        writer.property(Bore.ROLE, role);
      }
      writer.flush();
      writer.end();
    }
  }
}
