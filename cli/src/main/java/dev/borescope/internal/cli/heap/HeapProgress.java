package dev.borescope.internal.cli.heap;

import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.heap.store.Progress;

/**
 * Shows long work on standard error: in one line that a terminal rewrites, and anywhere else in a
 * line every ten seconds.
 */
final class HeapProgress implements Progress {
  private static final long TERMINAL_DELAY_NANOS = 700_000_000;
  private static final long TERMINAL_PERIOD_NANOS = 200_000_000;
  private static final long LOG_PERIOD_NANOS = 10_000_000_000L;

  private final boolean isTerminal = Terminal.errorIsTerminal();
  private long due = System.nanoTime() + (isTerminal ? TERMINAL_DELAY_NANOS : LOG_PERIOD_NANOS);
  private boolean isShowing;
  private boolean hasEnded;

  @Override
  public synchronized void report(String step, long done, long total) {
    if (!hasEnded && System.nanoTime() - due >= 0) {
      due = System.nanoTime() + (isTerminal ? TERMINAL_PERIOD_NANOS : LOG_PERIOD_NANOS);
      String line = "borescope: " + step + (done == 0 ? "" : ", " + 100 * done / total + "%");
      Terminal.remark(isTerminal ? Terminal.ERASE_LINE + line : line + "\n");
      isShowing = isTerminal;
    }
  }

  synchronized void end() {
    erase();
    hasEnded = true;
  }

  synchronized void erase() {
    if (isShowing) {
      Terminal.remark(Terminal.ERASE_LINE);
    }
    isShowing = false;
  }
}
