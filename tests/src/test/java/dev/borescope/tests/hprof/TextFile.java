package dev.borescope.tests.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * HPROF's text, read strictly and with none of the product's code. Every line must have a known
 * layout, and every trace and thread must be defined once, before it is used.
 */
final class TextFile {
  private static final String DATE = "\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}";
  private static final String SHARES = " +\\d+ +\\d+\\.\\d\\d% +\\d+\\.\\d\\d%";
  private static final Pattern THREAD =
      Pattern.compile(
          "THREAD START \\(obj=\\p{XDigit}+, id = (\\d+), name=\"(.*)\", group=\".*\"\\)");
  private static final Pattern TRACE = Pattern.compile("TRACE (\\d+):(?: \\(thread=(\\d+)\\))?");
  private static final Pattern FRAME =
      Pattern.compile("\t(<empty>|[^ ()]+\\([^:()]+:(\\d+|Unknown line)\\))");
  private static final Pattern BEGIN =
      Pattern.compile(
          "(CPU SAMPLES|CPU TIME \\(ms\\)|MONITOR TIME|SITES|HEAP DUMP) BEGIN \\((.*)\\) "
              + DATE
              + "|(MONITOR DUMP) BEGIN");
  private static final Pattern EVENT =
      Pattern.compile(
          "THREAD END \\(id = (\\d+)\\)"
              + "|(?:WAIT: MONITOR \\S+, timeout|WAITED: MONITOR \\S+, time_waited)=\\d+, thread (\\d+)");
  private static final Pattern RANKED = Pattern.compile(SHARES + " +(\\d+) +(\\d+) (.+)");
  private static final Pattern SITE =
      Pattern.compile(SHARES + " +(\\d+) +(\\d+) +(\\d+) +(\\d+) +(\\d+) (\\S+)");

  record Trace(String thread, List<String> frames) {
    boolean has(String method) {
      return frames.stream().anyMatch(frame -> frame.contains(method + "("));
    }
  }

  record Row(
      String name, Trace trace, double percent, long count, long bytes, long live, long liveBytes) {
    boolean isChained() {
      return name.endsWith("Zoo$Node") && trace.has("Zoo.chain");
    }

    boolean isBuffers() {
      return trace.has("Zoo.mix") && bytes == count * 4112;
    }
  }

  record Section(String title, String remark, List<String> lines, List<Row> rows) {
    long total() {
      return Long.parseLong(remark.replaceAll("\\D", ""));
    }

    List<Row> where(Predicate<Row> which) {
      return rows.stream().filter(which).toList();
    }

    long count(Predicate<Row> which) {
      return where(which).stream().mapToLong(Row::count).sum();
    }

    long live(Predicate<Row> which) {
      return where(which).stream().mapToLong(Row::live).sum();
    }

    double percent(Predicate<Row> which) {
      return where(which).stream().mapToDouble(Row::percent).sum();
    }
  }

  final String text;
  final Map<String, String> threads = new HashMap<>();
  final Map<String, Trace> traces = new HashMap<>();
  final List<Section> sections = new ArrayList<>();

  TextFile(String text) {
    this.text = text;
    List<String> lines = text.lines().toList();
    assertThat(lines.get(0)).matches("JAVA PROFILE 1\\.0\\.1, created " + DATE);
    for (int index = lines.indexOf("--------") + 2; index < lines.size(); ) {
      index = read(lines, index);
    }
  }

  List<Section> all(String title) {
    return sections.stream().filter(section -> section.title().equals(title)).toList();
  }

  Section only(String title) {
    assertThat(all(title)).hasSize(1);
    return all(title).get(0);
  }

  List<String> titles() {
    return sections.stream().map(Section::title).toList();
  }

  String serialOf(String thread) {
    return threads.entrySet().stream()
        .filter(entry -> entry.getValue().equals(thread))
        .findAny()
        .orElseThrow()
        .getKey();
  }

  private int read(List<String> lines, int index) {
    String line = lines.get(index++);
    Matcher start = THREAD.matcher(line);
    Matcher trace = TRACE.matcher(line);
    Matcher begin = BEGIN.matcher(line);
    if (start.matches()) {
      assertThat(threads.put(start.group(1), start.group(2))).isNull();
    } else if (trace.matches()) {
      List<String> frames = new ArrayList<>();
      for (; index < lines.size() && lines.get(index).startsWith("\t"); index++) {
        assertThat(lines.get(index)).matches(FRAME);
        frames.add(lines.get(index).strip());
      }
      String thread = trace.group(2) == null ? "" : threads.get(trace.group(2));
      assertThat(thread).as(line).isNotNull();
      assertThat(traces.put(trace.group(1), new Trace(thread, frames))).isNull();
    } else if (begin.matches()) {
      String title = begin.group(1) == null ? begin.group(3) : begin.group(1);
      int length = lines.subList(index, lines.size()).indexOf(title + " END");
      List<String> body = lines.subList(index, index + length);
      sections.add(new Section(title, begin.group(2), body, rowsOf(title, body)));
      index += length + 1;
    } else {
      assertThat(line).matches(EVENT);
      assertThat(threads).containsKey(line.replaceAll(".* (\\d+)\\)?", "$1"));
    }
    return index;
  }

  private List<Row> rowsOf(String title, List<String> body) {
    List<Row> rows = new ArrayList<>();
    boolean sites = title.equals("SITES");
    for (int index = sites ? 2 : 1; !title.endsWith("DUMP") && index < body.size(); index++) {
      Matcher row = (sites ? SITE : RANKED).matcher(body.get(index));
      assertThat(row.matches()).as(body.get(index)).isTrue();
      Trace trace = traces.get(row.group(row.groupCount() - 1));
      assertThat(trace).as(body.get(index)).isNotNull();
      double percent = Double.parseDouble(body.get(index).strip().split("[ %]+", -1)[1]);
      long[] numbers = new long[4];
      for (int group = 1; group < row.groupCount() - 1; group++) {
        numbers[group - 1] = Long.parseLong(row.group(group));
      }
      String name = row.group(row.groupCount());
      rows.add(
          sites
              ? new Row(name, trace, percent, numbers[3], numbers[2], numbers[1], numbers[0])
              : new Row(name, trace, percent, numbers[0], 0, 0, 0));
    }
    return rows;
  }
}
