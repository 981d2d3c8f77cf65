package dev.borescope.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Map;
import org.junit.jupiter.api.Test;

class IterationsTest {
  @Test
  void aStateThatOutlastsAnIterationIsCutAtItsEnds() {
    Sample idle = Sample.of(Kind.WALL, 50, "main", 1, "parked", 45, 450).lasting(450);

    assertThat(iterations(LabelQuery.NONE).partsOf(idle))
        .extracting(Sample::time, Sample::count, Sample::value, it -> it.labels().toString())
        .containsExactly(
            tuple(
                200L,
                10L,
                100L,
                "benchmark=a.B.c,iteration=measurement,params=n=1 000,state=parked"));
    assertThat(iterations(new LabelQuery(Map.of(), Iterations.ITERATION, false)).partsOf(idle))
        .extracting(Sample::value)
        .containsExactly(50L, 100L, 100L, 200L);
  }

  @Test
  void aPauseGoesWithTheSamplesAroundIt() {
    LabelQuery other = new LabelQuery(Map.of(Iterations.BENCHMARK, "a.B.d"::equals), null, false);

    assertThat(iterations(LabelQuery.NONE).keeps(199)).isFalse();
    assertThat(iterations(LabelQuery.NONE).keeps(200)).isTrue();
    assertThat(iterations(other).keeps(200)).isFalse();
  }

  @Test
  void aLevelIsLeftWhole() {
    Sample freed = Sample.of(Kind.LIVE, 250, "main", 1, "int[]", -1, -16);

    assertThat(iterations(LabelQuery.NONE).appliesTo(freed)).isFalse();
  }

  private static Iterations iterations(LabelQuery query) {
    Iterations iterations = new Iterations(query);
    iterations.mark(0, Iterations.NONE);
    iterations.mark(100, "warmup a.B.c n=1 000");
    iterations.mark(200, "measurement a.B.c n=1 000");
    iterations.mark(300, Iterations.NONE);
    return iterations;
  }
}
