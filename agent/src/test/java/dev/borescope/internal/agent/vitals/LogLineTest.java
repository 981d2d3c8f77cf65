package dev.borescope.internal.agent.vitals;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogLineTest {
  @Test
  void aPauseHasItsPhaseRemarksHeapAndLength() {
    LogLine line =
        new LogLine(
            "900 0 [123ns][gc       ] GC(4) Pause Young (Mixed) (System.gc()) 21M->6M(61M) 8.193ms");

    assertThat(line.time).isEqualTo(123);
    assertThat(line.phase()).isEqualTo("Pause Young");
    assertThat(line.remarks()).containsExactly("Mixed", "System.gc()");
    assertThat(line.heapAfter()).isEqualTo(6_815_744);
    assertThat(line.nanos()).isEqualTo(8_193_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GC(8) Major Collection (Warmup) 48M(75%)->42M(66%) 0.003s | 3000000",
        "GC(1) Pause Full (Ergonomics) 9M->2M(64M) 1234,567ms | 1234567000",
        "GC(2) Garbage Collection (Proactive) 58M(91%)->42M(66%) | 0",
        "Using Serial | 0"
      })
  void aLengthIsReadInEitherUnitAndAnyLocale(String text, long nanos) {
    assertThat(new LogLine("1 0 [1ns][gc] " + text).nanos()).isEqualTo(nanos);
  }

  @Test
  void aCallHasOurTimeAndADiscardItsMethod() {
    LogLine call = new LogLine("900 7 [call] System.gc()");
    LogLine discard =
        new LogLine(
            "9 8 [5ns][jit,compilation]   34 %  !  4   shop.Cart::add @ 2 (9 bytes)   made not entrant");

    assertThat(List.of(call.time, call.token, call.text))
        .isEqualTo(List.of(900L, 7, "System.gc()"));
    assertThat(discard.method()).isEqualTo("shop.Cart.add");
  }

  @Test
  void noTextOfTheJvmsMakesItThrow() {
    Random random = new Random(18);
    String[] pieces = {
      "GC(",
      ")",
      " (",
      " ",
      "->",
      "M",
      "ms",
      "s",
      "9",
      "99999999999",
      ".",
      "::",
      "\"",
      "] ",
      "Pause"
    };
    for (int round = 0; round < 5000; round++) {
      String text =
          random
              .ints(random.nextInt(12), 0, pieces.length)
              .mapToObj(at -> pieces[at])
              .collect(Collectors.joining());
      LogLine line = new LogLine("1 0 [1ns][gc] " + text);

      assertThat(line.text).contains(line.phase(), line.between("\"", "\""));
      assertThat(line.remarks()).allMatch(line.text::contains);
      assertThat(line.nanos()).isNotNegative();
      assertThat(line.heapAfter()).isGreaterThanOrEqualTo(-1);
    }
  }
}
