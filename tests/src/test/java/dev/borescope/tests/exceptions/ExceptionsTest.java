package dev.borescope.tests.exceptions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.model.Kind;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Throwing;
import dev.borescope.tests.workloads.Throwing.Gusts;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Caught exceptions are counted by class and line: exactly while few, and by samples in a storm.
 */
@SharesMachine
class ExceptionsTest {
  @TempDir Path directory;

  @OnEachJdk
  void byClassAndByTheLineThatMadeThem(Jdk jdk) {
    Fork.Result result =
        Fork.run(
            Fork.java(
                jdk,
                directory,
                List.of("-Xmx64m", Project.agent("exceptions,output=a.bore")),
                Throwing.class));
    assertThat(result.out() + result.err()).isEmpty();
    Samples all = Samples.read(directory.resolve("a.bore"), Kind.EXCEPTIONS);

    assertThat(made(all, IllegalStateException.class, "Picky.<init>")).isEqualTo(Throwing.FEW);
    long parsed = made(all, NumberFormatException.class, "NumberFormatException.forInputString");
    long hushed = made(all, Throwing.Quiet.class, "Throwing.hush");
    assertThat(parsed + hushed).isCloseTo((long) Throwing.STORM, withinPercentage(5));
    assertThat(100.0 * hushed / Throwing.STORM).isBetween(5.0, 45.0);
    assertThat(all.source().walks()).isLessThan(Throwing.STORM / 50);
  }

  @Test
  void aStormThatComesBackCostsFewStacks() {
    List<String> options = List.of("-Xmx64m", Project.agent("exceptions,output=a.bore"));
    Fork.Result result = Fork.run(Fork.java(Jdk.current(), directory, options, Gusts.class));
    assertThat(result.out() + result.err()).isEmpty();
    Samples all = Samples.read(directory.resolve("a.bore"), Kind.EXCEPTIONS);

    assertThat(made(all, Throwing.Quiet.class, "Gusts.main"))
        .isCloseTo((long) Gusts.COUNT * Gusts.EACH, withinPercentage(5));
    // The first costs some 2,500. Each other would cost 700 if it were taken for a new one.
    assertThat(all.source().walks()).isLessThan(2_600 + (Gusts.COUNT - 1) * 450);
  }

  private static long made(Samples all, Class<?> type, String method) {
    return all.where(
            row ->
                row.label().equals(type.getName())
                    && row.leaf().method().qualifiedName().endsWith(method))
        .count();
  }
}
