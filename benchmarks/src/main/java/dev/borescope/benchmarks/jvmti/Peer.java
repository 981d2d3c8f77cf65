package dev.borescope.benchmarks.jvmti;

/** The methods of {@code jvmti_peer.c}. Each loops in C, so it pays for one crossing in all. */
final class Peer {
  private Peer() {}

  static native long sizes(Object object, int times);

  static native long traces(int times);

  static native long listen(Object reflectedMethod, boolean breakpoint, boolean on);

  static native long histogram(Class<?> wanted);
}
