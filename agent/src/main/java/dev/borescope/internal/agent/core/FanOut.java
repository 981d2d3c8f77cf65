package dev.borescope.internal.agent.core;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.CallTimes;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Writes one recorder's records to the files of all who want them. A call that runs out of heap can
 * be made again: a record that adds to a sum has then gone to no file, and any other may come
 * twice.
 */
public final class FanOut {
  Tap[] taps = {};

  private final Map<String, String> properties = new LinkedHashMap<>();

  FanOut() {}

  /** Goes on with these files, and tells the new ones of the properties so far. */
  void sendTo(Tap[] next) {
    taps = next;
    for (Tap tap : taps) {
      if (tap.isNew()) {
        for (Map.Entry<String, String> property : properties.entrySet()) {
          tap.property(property.getKey(), property.getValue());
        }
      }
    }
  }

  /** It holds for later files too. */
  public void property(String key, String value) {
    properties.put(key, value);
    for (Tap tap : taps) {
      tap.property(key, value);
    }
  }

  public void thread(ThreadIdentity thread) {
    for (Tap tap : taps) {
      tap.writer.thread(thread);
    }
  }

  /** For the current files alone. */
  public void note(Kind kind, String sentence) {
    for (Tap tap : taps) {
      tap.writer.note(kind, sentence);
    }
  }

  /** Adds to a count that each file states once, as it ends, in place of the sentence's "#". */
  public void lost(Kind kind, long count, String sentence) {
    for (Tap tap : taps) {
      tap.lose(kind, 0, sentence);
    }
    for (Tap tap : taps) {
      tap.lose(kind, count, sentence);
    }
  }

  /** It needs no segment, so it serves a recorder that has stopped. */
  public void skipped(Method method, String reason) {
    for (Tap tap : taps) {
      tap.writer.method(StackTable.SPARE_KEY, method);
      tap.writer.skipped(StackTable.SPARE_KEY, reason);
    }
  }

  public void traceName(int kind, int id, String text) {
    for (Tap tap : taps) {
      tap.writer.traceName(kind, id, text);
    }
  }

  public void pause(Pause it) {
    int done = 0;
    try {
      for (; done < taps.length; done++) {
        taps[done].writer.pause(it, taps[done].timeOf(it.start()));
      }
    } finally {
      takeBackUnlessAll(done);
    }
  }

  public void callTimes(long methodKey, CallTimes added) {
    int done = 0;
    try {
      for (; done < taps.length; done++) {
        taps[done].writer.callTimes(methodKey, added);
      }
    } finally {
      takeBackUnlessAll(done);
    }
  }

  void sample(Sample sample) {
    sample(sample, sample);
  }

  /** A subscriber that did not ask for requests gets none of their names. */
  void sample(Sample bare, Sample inContext) {
    prepare(bare, inContext);
    for (Tap tap : taps) {
      tap.sample(tap.wantsContexts ? inContext : bare);
    }
  }

  /** For the files that began before this segment. */
  public void sampleForOlderFiles(Sample sample) {
    prepare(sample, sample);
    for (Tap tap : taps) {
      if (!tap.isNew()) {
        tap.sample(sample);
      }
    }
  }

  void sampleForNewcomers(Sample sample) {
    prepare(sample, sample);
    for (Tap tap : taps) {
      if (tap.isNewcomer()) {
        tap.sample(sample);
      }
    }
  }

  void followed(Sample bare, Sample inContext, long allocatedAt, boolean forced, boolean restated) {
    prepare(bare, inContext);
    for (Tap tap : taps) {
      if (tap.follows(allocatedAt, forced) && (tap.isNew() || !restated)) {
        tap.sample(tap.wantsContexts ? inContext : bare);
      }
    }
  }

  /** The first file does its own allocating before it takes the sample. */
  private void prepare(Sample bare, Sample inContext) {
    for (int index = 1; index < taps.length; index++) {
      taps[index].writer.prepare(taps[index].wantsContexts ? inContext : bare);
    }
  }

  private void takeBackUnlessAll(int done) {
    for (int index = 0; done < taps.length && index < done; index++) {
      taps[index].writer.takeBack();
    }
  }
}
