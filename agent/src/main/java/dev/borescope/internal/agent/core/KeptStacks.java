package dev.borescope.internal.agent.core;

import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.RawSamples;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Keeps stacks with their names, so that a later file of the recording can have them too. For the
 * feed's thread.
 */
public final class KeptStacks {
  /** A method takes about 300 bytes, so this is 0.5% of the heap, or room for a large framework. */
  private static final long MAX_NAMES = Math.max(4096, Runtime.getRuntime().maxMemory() / 60_000);

  private static final Method FORGOTTEN = new Method("", "(unknown method)", "", "");

  private final StackTable stacks;

  /** By number, so that most samples of one stack share a copy. */
  private final Stack[] recentStacks = new Stack[512];

  /**
   * The walker names a method again once it is gone from here. Stacks in the ring need the older.
   */
  private Map<Long, Method> names = new HashMap<>();

  private Map<Long, Method> olderNames = new HashMap<>();

  /** The keys of earlier files' methods that this one has described again. */
  private final Set<Long> described = new HashSet<>();

  private int file;

  /** It takes 12 bytes for each frame. */
  public final class Stack {
    private final long[] frames;
    private final Method[] methods;
    private int number;
    private int numberedIn = file;

    private Stack(int number, long[] frames, CodeNames codeNames) {
      this.number = number;
      this.frames = frames;
      methods = new Method[frames.length];
      for (int index = 0; index < frames.length; index++) {
        Long key = RawSamples.key(frames[index]);
        Method method =
            RawSamples.kind(frames[index]).isJava() ? names.get(key) : codeNames.named(key);
        methods[index] = method != null ? method : olderNames.getOrDefault(key, FORGOTTEN);
      }
    }

    /** That of its innermost native function, other than the C++ library's operator new. */
    public String library() {
      for (int index = 0;
          index < frames.length && RawSamples.kind(frames[index]) == FrameKind.NATIVE;
          index++) {
        if (!methods[index].file().startsWith("libstdc++")) {
          return methods[index].file();
        }
      }
      return "";
    }

    /** Its number in the current file, which is given the stack if it lacks it. */
    public int number() {
      if (numberedIn != file) {
        for (int index = 0; index < frames.length; index++) {
          Long key = RawSamples.key(frames[index]);
          boolean hasKey =
              RawSamples.kind(frames[index]) != FrameKind.BROKEN
                  && RawSamples.remark(frames[index]) == null;
          if (hasKey && !described.contains(key)) {
            stacks.name(key, methods[index]);
            described.add(key);
          }
        }
        number = stacks.stackOf(frames, 0, frames.length);
        numberedIn = file;
      }
      return number;
    }
  }

  KeptStacks(StackTable stacks) {
    this.stacks = stacks;
  }

  void named(long key, Method method) {
    if (names.size() >= MAX_NAMES) {
      Map<Long, Method> empty = new HashMap<>();
      olderNames = names;
      names = empty;
      NativeStacks.renewNames();
    }
    names.put(key, method);
  }

  /** Takes frames that have just come from the ring, and the number that they were given. */
  Stack keep(int number, long[] words, int from, int to, CodeNames codeNames) {
    int slot = number % recentStacks.length;
    Stack known = recentStacks[slot];
    if (known == null || !Arrays.equals(known.frames, 0, known.frames.length, words, from, to)) {
      recentStacks[slot] = new Stack(number, Arrays.copyOfRange(words, from, to), codeNames);
    }
    return recentStacks[slot];
  }

  void beginFile() {
    file++;
    described.clear();
  }
}
