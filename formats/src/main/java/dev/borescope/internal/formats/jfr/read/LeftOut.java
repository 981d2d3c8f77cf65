package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/** Counts a file's samples that are in no profile, so that a report can say so. */
final class LeftOut {
  /** The unread events that other tools show as profiles. The JDK has many more with stacks. */
  private static final Pattern SAMPLE =
      Pattern.compile(".*Sample|profiler\\..*|datadog\\.Native.*");

  private final Map<Reason, Long> counts = new LinkedHashMap<>();

  private record Reason(@Nullable Kind kind, String event, String since) {}

  /**
   * @param kind the profile in which a user would look for it
   * @param since completes "they are left out, since"
   */
  void add(@Nullable Kind kind, RecordedEvent event, String since) {
    counts.merge(new Reason(kind, event.getEventType().getName(), since), 1L, Long::sum);
  }

  /** Takes any event that nothing reads. */
  void addUnread(RecordedEvent event) {
    if (event.getStackTrace() != null && SAMPLE.matcher(event.getEventType().getName()).matches()) {
      add(null, event, "Borescope does not read that type");
    }
  }

  List<String> sentences() {
    return counts.keySet().stream().map(this::sentenceOf).toList();
  }

  /** If the file lacks the profile that they belong to, every other says it. */
  void warn(Import file) {
    for (Reason reason : counts.keySet()) {
      Import.Part own = reason.kind() == null ? null : file.parts().get(reason.kind());
      for (Import.Part part : own == null ? file.parts().values() : List.of(own)) {
        part.warnings.add(sentenceOf(reason));
      }
    }
  }

  private String sentenceOf(Reason reason) {
    long count = counts.getOrDefault(reason, 0L);
    return String.format(
        Locale.ROOT,
        "%,d %s %s left out, since %s.",
        count,
        reason.event(),
        count == 1 ? "event is" : "events are",
        reason.since());
  }
}
