package dev.borescope.tests.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM's verifier accepts the probes in whatever a compiler wrote. */
@SharesMachine
class VerificationTest {
  /** The first compiler alone, since compiling every probed method again would take longest. */
  private static final List<String> FLAGS = List.of("-Xverify:all", "-XX:TieredStopAtLevel=1");

  @TempDir Path directory;

  @OnEachJdk
  void everyClassOfJavaBaseVerifiesWhenTimed(Jdk jdk) {
    assertAllVerify(Timed.run(jdk, directory, "*.*", FLAGS, LinkAll.class, "java.base"), 6000);
  }

  @Test
  void kotlinAndScalaVerifyWhenTimed() throws ClassNotFoundException {
    link(Jdk.current(), "kotlin.*,scala.*", 5000);
  }

  /** On the newest JDK at hand, whose classes have the most shapes. */
  @Test
  void allThreeVerifyWhenCounted() throws ClassNotFoundException {
    Jdk newest = Jdk.all().stream().max(Comparator.comparingInt(Jdk::feature)).orElseThrow();
    link(newest, "*", 11_000, "java.base");
  }

  private void link(Jdk jdk, String methods, int atLeast, String... modules)
      throws ClassNotFoundException {
    List<String> jars = new ArrayList<>();
    for (String name : List.of("kotlin.Unit", "kotlin.reflect.full.KClasses", "scala.Option")) {
      Class<?> type = Class.forName(name, false, getClass().getClassLoader());
      jars.add(Project.locationOf(type).toString());
    }
    List<String> flags = new ArrayList<>(FLAGS);
    flags.addAll(List.of("-cp", Project.locationOf(LinkAll.class) + ":" + String.join(":", jars)));
    String[] targets = Stream.concat(Stream.of(modules), jars.stream()).toArray(String[]::new);
    assertAllVerify(Timed.run(jdk, directory, methods, flags, LinkAll.class, targets), atLeast);
  }

  private static void assertAllVerify(Timed run, int atLeast) {
    assertThat(run.output()).hasSize(1);
    assertThat(run.number(0)).isGreaterThan(atLeast);
    assertThat(run.timings().unmatchedPatterns()).isEmpty();
    assertThat(run.skipped())
        .allSatisfy(
            (method, reason) ->
                assertThat(reason).as(method).doesNotContainPattern("refused|malformed|'this'"));
  }
}
