package dev.borescope.internal.recording.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterSpellingTest {
  private final StackTree stacks = new StackTree();

  FilterSpellingTest() {
    add("com.shop.Cart", "add");
    add("java.lang.Thread", "run");
    add("", "JavaThread::run");
    add("", "G1Heap::collect");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          com/shop/*         | com.shop.*        | 0
          cart::ADD          | cart.ADD          | 0
          com/shop/Cart::add | com.shop.Cart.add | 0
          Thread.run         | Thread.run        | 0
          G1*::collect       | G1*::collect      | 0
          ::                 | ::                | 0
          /                  | /                 | 0
          Thread::run        | Thread::run       | 2
          """)
  void aPatternGetsDotsUnlessItFitsAFrameAsItIs(String typed, String used, int lines) {
    List<String> told = new ArrayList<>();
    Filter filter =
        new Filter(List.of(typed), null, null, List.of(typed), List.of(typed), List.of(), null);

    Filter spelled = filter.spelledFor(stacks, told::add);

    assertThat(spelled.included()).isEqualTo(spelled.excluded()).containsExactly(used);
    assertThat(spelled.threads()).containsExactly(typed);
    assertThat(told).hasSize(lines).allMatch(line -> line.endsWith("write 'Thread.run'"));
  }

  private void add(String className, String name) {
    FrameKind kind = className.isEmpty() ? FrameKind.NATIVE : FrameKind.C2;
    stacks.addFrame(new Frame(new Method(className, name, "", ""), 0, kind));
  }
}
