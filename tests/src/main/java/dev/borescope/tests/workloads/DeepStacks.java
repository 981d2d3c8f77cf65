package dev.borescope.tests.workloads;

/** Works under 1,500 frames of {@code within}, then 3,000 of {@code beyond}, then overflows. */
public final class DeepStacks {
  private DeepStacks() {}

  public static void main(String[] args) {
    within(1_500);
    beyond(3_000);
    Burn.repeating(500, DeepStacks::overflow);
  }

  static int within(int depth) {
    if (depth == 1) {
      Burn.cpu(300);
      return 0;
    }
    return within(depth - 1) + 1;
  }

  static int beyond(int depth) {
    if (depth == 1) {
      Burn.cpu(300);
      return 0;
    }
    return beyond(depth - 1) + 1;
  }

  static void overflow() {
    try {
      Burn.sink = descend(Long.MAX_VALUE);
    } catch (StackOverflowError expected) {
      Burn.sink = 0;
    }
  }

  private static long descend(long depth) {
    return depth == 0 ? 0 : descend(depth - 1) + 1;
  }
}
