package dev.borescope.internal.model.threads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ThreadDumpTest {
  private final ThreadDump earlier =
      dump(new Cpu(7, 1, "main", 30, 0), new Cpu(8, 2, "ended", 90, 0));
  private final ThreadDump later =
      dump(
          new Cpu(7, 3, "DestroyJavaVM", 35, 0),
          new Cpu(8, 4, "reused", 10, 0),
          new Cpu(9, 5, "new", 20, 0));

  @Test
  void recentTimeGoesByTheKernelsId() {
    assertThat(later.since(earlier, 100, List.of()).cpu())
        .extracting(Cpu::recentNanos)
        .containsExactly(5L, 0L, 20L);
  }

  @Test
  void noTimeIsRecentWithoutAWindow() {
    assertThat(later.since(earlier, 0, List.of()).cpu())
        .extracting(Cpu::recentNanos)
        .containsExactly(0L, 0L, 0L);
  }

  private static ThreadDump dump(Cpu... rows) {
    return new ThreadDump("", 0, List.of(), List.of(rows), Map.of(), List.of(), List.of());
  }
}
