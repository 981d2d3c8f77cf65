package dev.borescope.internal.agent.malloc;

/** Samples libraries' calls of malloc and mmap, and sees their frees. Bound in {@code hooks.c}. */
final class MallocSampler {
  private MallocSampler() {}

  static native boolean isPossible();

  /** The mean bytes from one sample to the next, or zero for no sampling. */
  static native void setInterval(long bytes);

  /**
   * Puts the hooks into every library that lacks them, or with no interval takes them out. It waits
   * for a library that is being loaded.
   */
  static native void redirect();

  /** The bytes that a sampled block still stands for; zero once it has been freed. */
  static native long held(int token);

  /** How many blocks it stands for, rounded at random. */
  static native long countOf(int token);

  /** Its token may then be given to another. */
  static native void forget(int token);

  static native void forgetAll();

  /** The bytes of the samples that found no room since the last call. */
  static native long takeLostBytes();
}
