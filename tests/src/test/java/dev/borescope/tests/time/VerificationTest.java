package dev.borescope.tests.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM's verifier accepts the probes in whatever a compiler wrote. */
class VerificationTest {
  private static final String VERIFY_ALL = "-Xverify:all";

  @TempDir Path directory;

  @OnEachJdk
  void everyClassOfJavaBaseVerifies(Jdk jdk) {
    // The first compiler alone, since compiling every probed method again would take most of the
    // time.
    List<String> flags = List.of(VERIFY_ALL, "-XX:TieredStopAtLevel=1");
    assertAllVerify(Timed.run(jdk, directory, "*", flags, LinkAll.class, "java.base"), 6000);
  }

  @Test
  void kotlinVerifies() throws ClassNotFoundException {
    link("kotlin.*", 2500, "kotlin.Unit", "kotlin.reflect.full.KClasses");
  }

  @Test
  void scalaVerifies() throws ClassNotFoundException {
    link("scala.*", 2500, "scala.Option");
  }

  private void link(String methods, int atLeast, String... classInEachJar)
      throws ClassNotFoundException {
    String[] jars = new String[classInEachJar.length];
    for (int index = 0; index < jars.length; index++) {
      Class<?> type = Class.forName(classInEachJar[index], false, getClass().getClassLoader());
      jars[index] = Project.locationOf(type).toString();
    }
    String path = Project.locationOf(LinkAll.class) + ":" + String.join(":", jars);
    List<String> flags = List.of("-cp", path, "-XX:TieredStopAtLevel=1");
    assertAllVerify(
        Timed.run(Jdk.current(), directory, methods, flags, LinkAll.class, jars), atLeast);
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
