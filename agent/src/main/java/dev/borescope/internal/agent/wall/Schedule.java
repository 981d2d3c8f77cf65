package dev.borescope.internal.agent.wall;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Decides which threads to look at on each tick, so that a tick's cost has a bound however many
 * there are. Ticks are grouped in windows. A few threads that moved in the last window are seen on
 * every tick. Each of the others is seen once, at a random tick, and that look stands for the whole
 * window. The choice is made before the window begins, so it cannot favour any state.
 */
final class Schedule {
  private static final int BUSY_LIMIT = 32;
  private static final int OTHERS_PER_TICK = 96;

  private final Random random = new Random();
  private final List<WallThread> busy = new ArrayList<>();
  private final List<WallThread> others = new ArrayList<>();
  private long windowStart;
  private int windowTicks;
  private int othersSeen;

  /** Stays set if the heap runs out while a window begins, so that the next tick begins it anew. */
  private boolean needsWindow;

  /** Receives the threads to look at. */
  interface Looker {
    /** What is seen holds from just after tick {@code since}. */
    void look(WallThread thread, long since);
  }

  /** Looks at the threads that are due at this tick, or were at any since {@code previous}. */
  void run(long previous, long tick, Collection<WallThread> all, Looker looker) {
    needsWindow |= othersSeen == others.size() && previous >= windowStart + windowTicks;
    if (needsWindow) {
      beginWindow(previous, all);
      needsWindow = false;
    }
    for (int index = 0; index < busy.size(); index++) {
      looker.look(busy.get(index), previous);
    }
    long due = Math.min(tick - windowStart, windowTicks) * others.size() / windowTicks;
    for (; othersSeen < due; othersSeen++) {
      looker.look(others.get(othersSeen), windowStart);
    }
  }

  /** Adds a thread that began during this window. It is as likely as any to be busy. */
  void add(WallThread thread) {
    if (busy.size() < 2 * BUSY_LIMIT) {
      busy.add(thread);
    }
  }

  private void beginWindow(long start, Collection<WallThread> all) {
    busy.clear();
    others.clear();
    for (WallThread thread : all) {
      (thread.moved && busy.size() < BUSY_LIMIT ? busy : others).add(thread);
      thread.moved = false;
    }
    windowStart = start;
    windowTicks = Math.max(1, (others.size() + OTHERS_PER_TICK - 1) / OTHERS_PER_TICK);
    othersSeen = 0;
    if (windowTicks > 1) {
      Collections.shuffle(others, random);
    }
  }
}
