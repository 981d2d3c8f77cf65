package dev.borescope.internal.agent.wall;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SlicesTest {
  @Test
  void everyMemberIsInOneSliceEvenWhereThereAreMoreSlicesThanBins() {
    Random random = new Random(16);
    for (int round = 0; round < 200; round++) {
      Set<Object> set = ConcurrentHashMap.newKeySet();
      random.ints(random.nextInt(300)).forEach(set::add);
      int cuts = random.nextInt(11);
      long order = random.nextLong();
      List<Object> found = new ArrayList<>();
      for (long turn = 0; turn < 1 << cuts; turn++) {
        Slices.add(set, cuts, turn ^ order, found);
      }
      assertThat(found).hasSameSizeAs(set).allMatch(set::contains).doesNotHaveDuplicates();
    }
  }

  @Test
  void threadsThatStartTogetherAreSpreadOverTheSlices() {
    Random random = new Random(18);
    for (int round = 0; round < 200; round++) {
      long first = random.nextInt(1 << 30);
      int stride = 1 + random.nextInt(3);
      long[] found =
          LongStream.range(0, 4)
              .map(
                  slice ->
                      LongStream.range(0, 40)
                          .filter(index -> Slices.hasId(2, slice, first + stride * index))
                          .count())
              .toArray();
      assertThat(LongStream.of(found).sum()).isEqualTo(40);
      assertThat(LongStream.of(found)).allMatch(count -> count >= 8 && count <= 12);
    }
  }

  @Test
  void aSliceHasNoMoreThanWasAskedFor() {
    assertThat(List.of(0L, 8L, 9L, 16L, 17L, 100_000L))
        .map(members -> Slices.cutsFor(members, 8))
        .containsExactly(0, 0, 1, 1, 2, 14);
  }

  @Test
  void aTableThatHasEmptiedIsStillCut() {
    Set<Integer> set = ConcurrentHashMap.newKeySet();
    assertThat(Slices.leastCuts(set)).isZero();
    new Random(1).ints(150_000).forEach(set::add);
    set.clear();
    assertThat(Slices.leastCuts(set)).isEqualTo(4);
  }
}
