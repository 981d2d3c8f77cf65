package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.StackTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The text of the hottest lines and of those around them. No other source enters the page. */
final class SourceLines {
  private static final int HOT_LINES = 3_000;
  private static final int AROUND = 2;
  private static final int LINE_CHARS = 240;

  private record FileName(String packageName, String name) {
    static FileName of(Frame frame) {
      String type = frame.method().className();
      return new FileName(
          type.substring(0, Math.max(0, type.lastIndexOf('.'))), frame.method().file());
    }
  }

  /** By package and file, as {@code com.shop/Cart.java}, and then by line. */
  private final Map<String, Map<Integer, String>> kept = new TreeMap<>();

  private final Set<String> tooShort = new TreeSet<>();

  /** The profiles are of one family. */
  SourceLines(List<Profile> profiles, List<Path> directories) {
    List<Frame> frames = hottestFirst(profiles);
    SourceFiles files =
        new SourceFiles(
            directories, frames.stream().map(it -> it.method().file()).collect(Collectors.toSet()));
    Map<FileName, List<String>> texts = new HashMap<>();
    Set<List<Object>> shown = new HashSet<>();
    for (int at = 0; at < frames.size() && shown.size() < HOT_LINES; at++) {
      FileName file = FileName.of(frames.get(at));
      int line = frames.get(at).line();
      List<String> text =
          texts.computeIfAbsent(file, it -> files.linesOf(it.packageName(), it.name()));
      if (line <= text.size()) {
        shown.add(List.of(file, line));
        keep(file, text, line);
      } else if (!text.isEmpty()) {
        tooShort.add(file.name());
      }
    }
  }

  private void keep(FileName file, List<String> text, int hot) {
    Map<Integer, String> lines =
        kept.computeIfAbsent(file.packageName() + "/" + file.name(), absent -> new TreeMap<>());
    for (int line = Math.max(1, hot - AROUND);
        line <= Math.min(text.size(), hot + AROUND);
        line++) {
      String whole = text.get(line - 1).replace("\t", "    ").stripTrailing();
      lines.put(line, whole.length() > LINE_CHARS ? whole.substring(0, LINE_CHARS) + "..." : whole);
    }
  }

  /** The Java frames that have a line, by their shares of the profiles with all that they call. */
  private static List<Frame> hottestFirst(List<Profile> profiles) {
    StackTree stacks = profiles.get(0).stacks();
    float[] shares = new float[stacks.size()];
    for (Profile profile : profiles) {
      double total = IntStream.range(0, profile.rowCount()).mapToDouble(profile::value).sum();
      for (int row = 0; row < profile.rowCount() && total > 0; row++) {
        shares[profile.stack(row)] += (float) (profile.value(row) / total);
      }
    }
    List<Frame> frames = stacks.frames();
    double[] byFrame = new double[frames.size()];
    for (int stack = shares.length - 1; stack > StackTree.ROOT; stack--) {
      shares[stacks.parent(stack)] += shares[stack];
      byFrame[stacks.frameId(stack)] += shares[stack];
    }
    return IntStream.range(0, byFrame.length)
        .filter(
            it -> byFrame[it] > 0 && frames.get(it).kind().isJava() && frames.get(it).line() > 0)
        .boxed()
        .sorted(Comparator.comparingDouble(it -> -byFrame[it]))
        .map(frames::get)
        .toList();
  }

  List<String> warnings() {
    if (!tooShort.isEmpty()) {
      return List.of(
          "The source is not that which ran: "
              + tooShort.iterator().next()
              + " ends before a line that was recorded. Other lines may be wrong too.");
    }
    return kept.isEmpty()
        ? List.of("No file under --source is that of a recorded line, so no source is shown.")
        : List.of();
  }

  void writeTo(JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("source");
    for (Map.Entry<String, Map<Integer, String>> file : kept.entrySet()) {
      json.writeObjectFieldStart(Page.shown(file.getKey()));
      for (Map.Entry<Integer, String> line : file.getValue().entrySet()) {
        Page.writeText(line.getKey().toString(), line.getValue(), json);
      }
      json.writeEndObject();
    }
    json.writeEndObject();
  }
}
