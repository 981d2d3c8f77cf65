package dev.borescope.internal.options.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.watch.Comparison.Operator;
import dev.borescope.internal.options.watch.Comparison.Step;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  private record Formula(String text, IntPredicate truth) {}

  @Test
  void readsPathsAndLiterals() {
    assertThat(
            Condition.parse("arg12.lines[0]['k'] != \"a\\\"b\"&&1.5 s<time||!this.done")
                .comparisons())
        .containsExactly(
            new Comparison(
                "arg12.lines[0]['k']",
                12,
                List.of(new Step("lines", null), new Step("", 0L), new Step("", "k")),
                Operator.NOT_EQUAL,
                "a\"b",
                false),
            new Comparison(
                "time", Comparison.TIME, List.of(), Operator.GREATER, 1_500_000_000L, false),
            new Comparison(
                "this.done",
                Comparison.THIS,
                List.of(new Step("done", null)),
                Operator.PRESENT,
                null,
                true));
    Map.of("1_000L", 1000L, "-0x1F", -31L, "010", 10L, "2.5f", 2.5, "1e3", 1000.0, "true", true)
        .forEach(
            (text, value) ->
                assertThat(Condition.parse("result == " + text).comparisons().get(0).literal())
                    .isEqualTo(value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "params[0] == 1; did you mean arg0?",
        "#cost > 200; did you mean time?",
        "reslt == 1; did you mean result?",
        "time > 50; as in time > 50ms",
        "arg0.getName() == 'a'; as in .name",
        "arg0 = 1; write ==",
        "arg0 == PAID; an enum's constant is text",
        "arg0 == arg1; needs a number",
        "arg0 > 'a'; compares numbers",
        "arg0 > 5ms; only 'time'",
        "arg0 == 'a; the closing '",
        "(arg0 == 1; needs ')' at its end",
        "arg0 == 1 and thrown; needs && or || at 'and thrown'",
        "arg0 == 99999999999999999999; does not fit a long",
        "``; needs arg0"
      })
  void refusesWithTheRemedy(String text, String phrase) {
    assertThatThrownBy(() -> Condition.parse(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(phrase);
  }

  @Test
  void refusesWhatIsBeyondItsLimits() {
    assertThat(Condition.parse("arg0" + " && arg0".repeat(31)).holds(-1)).isTrue();
    assertThat(Condition.parse("arg0" + " && arg0".repeat(31)).holds(Integer.MAX_VALUE)).isFalse();
    assertThatThrownBy(() -> Condition.parse("arg0" + " && arg0".repeat(32)))
        .hasMessageContaining("over 32 comparisons");
    assertThatThrownBy(() -> Condition.parse("(".repeat(4000))).hasMessageContaining("nested");
  }

  @Test
  void agreesWithJavaOnRandomFormulas() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Formula formula = formula(random, 4);
      Condition condition = Condition.parse(formula.text);
      for (int arguments = 0; arguments < 16; arguments++) {
        int truth = 0;
        for (int index = 0; index < condition.comparisons().size(); index++) {
          Comparison comparison = condition.comparisons().get(index);
          truth |=
              ((arguments >> comparison.root() & 1) != 0) != comparison.negated() ? 1 << index : 0;
        }
        assertThat(condition.holds(truth))
            .as(formula.text)
            .isEqualTo(formula.truth.test(arguments));
      }
    }
  }

  @Test
  void anyTextIsReadOrRefusedInOneLine() {
    String[] words =
        "arg0 time this . [ ] ( ) ! && || == < 1 -1 ms 1e999 0x ' \" \\ a null contains instanceof"
            .split(" ", -1);
    Random random = new Random(2);
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder(random.nextBoolean() ? "arg0" : "");
      random.ints(random.nextInt(6), 0, words.length).forEach(index -> text.append(words[index]));
      try {
        assertThat(Condition.parse(text.toString()).comparisons()).isNotEmpty();
      } catch (BadInputException e) {
        assertThat(e.getMessage()).contains("; ").hasLineCount(1);
      }
    }
  }

  private static Formula formula(Random random, int depth) {
    int choice = depth == 0 ? 0 : random.nextInt(5);
    if (choice == 0) {
      int argument = random.nextInt(4);
      return new Formula("arg" + argument, bits -> (bits >> argument & 1) != 0);
    }
    Formula left = formula(random, depth - 1);
    if (choice == 1) {
      return new Formula("!(" + left.text + ")", left.truth.negate());
    }
    Formula right = formula(random, depth - 1);
    return choice == 2
        ? new Formula("(" + left.text + ") && (" + right.text + ")", left.truth.and(right.truth))
        : new Formula(left.text + " || " + right.text, left.truth.or(right.truth));
  }
}
