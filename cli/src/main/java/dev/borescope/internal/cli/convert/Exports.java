package dev.borescope.internal.cli.convert;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.input.Merge;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.foreign.Export;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoreRecords;
import dev.borescope.internal.recording.filter.Filter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Hands files one by one to a format that keeps each recording's labels or times. */
public final class Exports {
  /** What a format can take. */
  enum Holds {
    ONE_KIND,
    EVERY_KIND,
    EVERY_KIND_AND_TIMES
  }

  private Exports() {}

  /** Returns the sources of what was written. */
  static List<Source> write(Inputs inputs, Export export, Holds holds) throws IOException {
    boolean timed = holds == Holds.EVERY_KIND_AND_TIMES;
    List<Source> sources = new ArrayList<>();
    Set<Kind> present = new TreeSet<>();
    Kind wanted = inputs.kind;
    int without = 0;
    Filter filter = inputs.filters.filter();
    Merge merge = Merge.apart(inputs.toMerge(), filter, inputs.kind);
    List<Path> files = merge.files;
    for (Path file : files) {
      Profiles one =
          new Profiles(timed || mayHaveSpans(file) ? new Timeline() : null, filter.query(true));
      merge.add(file, one);
      merge.traces.clear();
      List<Kind> kinds = one.kinds();
      present.addAll(kinds);
      wanted = wanted != null || holds != Holds.ONE_KIND || kinds.isEmpty() ? wanted : kinds.get(0);
      if (kinds.isEmpty() || (wanted != null && !kinds.contains(wanted))) {
        without++;
        continue;
      }
      List<Kind> chosen = wanted == null ? kinds : List.of(Inputs.choose(wanted, kinds));
      if (filter.keepsAll() || !chosen.stream().map(one::of).allMatch(Merge::isEmpty)) {
        export.add(one, chosen);
        chosen.forEach(kind -> sources.addAll(one.of(kind).sources()));
      }
    }
    merge.checkLabels();
    Kind first = Inputs.choose(wanted, List.copyOf(present));
    if (sources.isEmpty()) {
      throw merge.nothingKept(first);
    }
    Inputs.sayWhatIsLeftOut(first, without - merge.leftOut());
    export.finish();
    export.warnings().forEach(Terminal::error);
    return sources;
  }

  /**
   * A recording's spans are kept only by a timeline, which costs memory for each sample. Other
   * files give theirs as labels too.
   */
  public static boolean mayHaveSpans(Path file) {
    boolean[] found = {!Files.isRegularFile(file)};
    if (!found[0] && BoreReader.isRecording(file)) {
      BoreReader.read(
          file,
          new BoreRecords() {
            @Override
            public void sample(Sample sample) {
              found[0] |= sample.span() != null;
            }
          });
    }
    return found[0];
  }
}
