package dev.borescope.internal.recording;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class AgentArgumentsTest {
  @Test
  void resolvesEscapesAndSkipsBlankOptions() {
    assertThat(AgentArguments.split("cpu,, ,output=a%,b-%p-%%p-5%", 42))
        .containsExactly("cpu", "output=a,b-42-%p-5%");
  }

  @Property(seed = "1")
  void anEscapedValueComesBackWhole(@ForAll @Chars({'%', ',', 'p', '=', ' '}) String value) {
    assertThat(AgentArguments.split("a=" + AgentArguments.escape(value) + ",b", 42))
        .containsExactly("a=" + value, "b");
  }
}
