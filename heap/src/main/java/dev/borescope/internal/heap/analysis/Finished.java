package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the flags and states by which objects say that their life is over. */
final class Finished {
  private static final int SAMPLE = 100;
  private static final int NAME_LENGTH = 20;

  private static final Set<String> WORDS =
      Set.of(
          "closed",
          "disposed",
          "destroyed",
          "stopped",
          "terminated",
          "released",
          "disconnected",
          "undeployed",
          "expired",
          "cancelled",
          "canceled");

  private Finished() {}

  /** Such as "closed is set" or "state is DESTROYED", or null. */
  static @Nullable String sign(Heap heap, int object) {
    for (Field field :
        heap.described(object) == null ? heap.type(object).fields() : List.<Field>of()) {
      String name = field.name();
      if (field.type() == ValueType.BOOLEAN) {
        String word = (name.startsWith("is") ? name.substring(2) : name).toLowerCase(Locale.ROOT);
        if (WORDS.contains(word) && heap.number(object, field, 0) != 0) {
          return name + " set";
        }
      } else if (field.slot() >= 0 && (name.equals("state") || name.equals("status"))) {
        int state = heap.slot(object, field.slot());
        boolean isEnum = state != 0 && heap.type(state).isA("java.lang.Enum");
        String constant =
            isEnum ? Strings.text(heap, heap.follow(state, "name"), NAME_LENGTH) : null;
        if (constant != null && WORDS.contains(constant.toLowerCase(Locale.ROOT))) {
          return name + " " + constant;
        }
      }
    }
    return null;
  }

  /** Adds a sentence if most of some objects have the same sign, and returns whether so. */
  static boolean explain(Heap heap, Finding finding, IntArrayList objects) {
    IntArrayList sample = Finding.spread(objects, SAMPLE);
    List<String> signs = new ArrayList<>();
    int example = 0;
    for (int object : sample.toIntArray()) {
      String sign = sign(heap, object);
      if (sign != null) {
        signs.add(sign);
        example = object;
      }
    }
    String sign = Words.commonest(signs);
    int count = Collections.frequency(signs, sign);
    if (sign == null || 2 * count <= sample.size()) {
      return false;
    }
    finding.cause = finding.cause == null ? Suspect.Cause.FINISHED : finding.cause;
    finding.isCertain |= sample.size() == SAMPLE;
    finding.say(
        "Of the "
            + heap.type(example).name
            + " in a sample, "
            + Words.share(count, sample.size())
            + " have "
            + sign
            + ", and should be gone.");
    return true;
  }
}
