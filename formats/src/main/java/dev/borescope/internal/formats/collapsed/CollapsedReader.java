package dev.borescope.internal.formats.collapsed;

import dev.borescope.internal.formats.foreign.FrameNames;
import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.recording.InputFiles;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads collapsed stacks, ours or async-profiler's. The format does not say what it counts, so the
 * caller does, and values are taken as {@link CollapsedWriter} means them.
 */
public final class CollapsedReader {
  private static final Pattern LABEL = Pattern.compile("\\{([^=]+)=(.*)}");

  /** How many lines tell the format, and how many of them may be a title. */
  private static final int FIRST_LINES = 200;

  private static final int MAX_TITLE_LINES = 20;

  private final Import file;
  private final Kind kind;
  private final long interval;
  private final Map<String, Frame> frames = new HashMap<>();

  private final Numbers numbers = new Numbers();
  private final List<Row> ambiguous = new ArrayList<>();

  /** The part of a sample that rounding has left over. */
  private double fraction;

  /** A line's sample, which is worth nothing yet. */
  private record Row(long line, Sample sample, String number) {}

  private CollapsedReader(Import file, Kind kind) {
    this.file = file;
    this.kind = kind;
    interval = CollapsedWriter.countsSamples(kind) ? Source.ASSUMED_INTERVAL_NANOS : 0;
  }

  /** Whether most of a text's first lines, after any title, are a stack and a number. */
  public static boolean startsLikeCollapsed(String start) {
    List<Line> first =
        start.lines().map(Line::of).filter(Objects::nonNull).limit(FIRST_LINES).toList();
    long title = first.stream().takeWhile(line -> !line.looksLikeStack()).count();
    long stacks = first.stream().filter(Line::looksLikeStack).count();
    return stacks > 0
        && title <= Math.min(MAX_TITLE_LINES, 2 * stacks)
        && 2 * stacks >= first.size() - title;
  }

  public static void readInto(Profiles profiles, Kind kind, String name, BufferedInputStream in)
      throws IOException {
    new CollapsedReader(new Import(profiles, name), kind).read(in);
  }

  private void read(BufferedInputStream in) throws IOException {
    BufferedReader lines = TextFiles.reader(in);
    Import.Part part = file.part(kind);
    long number = 0;
    long badLine = 0;
    long stacks = 0;
    long twoCounts = 0;
    for (String raw = lines.readLine(); raw != null; raw = lines.readLine()) {
      number++;
      Line line = Line.of(raw);
      if (line == null) {
        continue;
      }
      // Only the last line may lack its number, which means that the file was cut.
      if (badLine > 0) {
        throw refused(badLine, "does not end in a number; mend or delete it");
      }
      if (stacks == 0 && !line.looksLikeStack()) {
        part.warnings.add("The text above the first stack is taken as a title, and left out.");
      } else if (line.number().isEmpty()) {
        badLine = number;
      } else {
        stacks++;
        twoCounts += hasTwoCounts(line, number) ? 1 : 0;
        Row row = new Row(number, sampleOf(line.names(), number), line.number());
        if (!add(row)) {
          ambiguous.add(row);
        }
      }
    }
    if (twoCounts > 0 && twoCounts == stacks) {
      throw new BadInputException(
          file.name
              + " has two counts on each line, as difffolded.pl writes; give the two original files to borescope diff");
    }
    for (Row row : ambiguous) {
      if (!add(row)) {
        throw refused(
            row.line(),
            "has "
                + row.number()
                + ", which may be a fraction or thousands; write whole numbers, without separators");
      }
    }
    if (badLine > 0) {
      part.warnings.add(
          "The last line has no number, so the file seems cut off. This is what it holds.");
    } else if (InputFiles.isCutOff(in)) {
      part.warnings.add("The file is cut off. This is what it holds.");
    }
    describe(part);
    file.complete = badLine == 0 && !InputFiles.isCutOff(in);
    file.finish();
  }

  private void describe(Import.Part part) {
    if (interval > 0) {
      part.warnings.add(
          "Collapsed stacks do not say what they count. They are taken as samples of 10 ms; give"
              + " --kind if they are bytes or nanoseconds. Shares hold either way.");
    } else {
      String unit =
          switch (kind.unit()) {
            case BYTES -> "bytes";
            case NANOS -> "nanoseconds";
            case COUNT -> kind.counted() + "s";
          };
      part.warnings.add(
          "Collapsed stacks do not say what they count. They are taken as "
              + unit
              + "; if they are samples, only the shares hold.");
      part.warnIf(!kind.isMadeWith(Kind.TIME), Source.UNKNOWN_WALKS);
    }
    part.walks =
        interval > 0
            ? Math.max(part.count(), part.rows())
            : Kind.CALLS.equals(kind) ? 0 : part.rows();
    part.intervalNanos = interval;
  }

  /** A frame's name may end in a number too, but hardly a Java method's before three digits. */
  private boolean hasTwoCounts(Line line, long number) {
    Line rest = line.shortened();
    if (rest.number().isEmpty()) {
      return false;
    }
    String leaf = rest.names().substring(rest.names().lastIndexOf(';') + 1);
    if (line.number().length() == 3 && FrameNames.frame(leaf, Frame.NO_LINE, "").kind().isJava()) {
      throw refused(
          number,
          "ends in two counts, as difffolded.pl writes, or has a blank within its number; give"
              + " one count a line, or two files to borescope diff");
    }
    return true;
  }

  /** Returns false if its number is ambiguous so far. */
  private boolean add(Row row) {
    try {
      BigDecimal amount = numbers.read(row.number());
      if (amount == null) {
        return false;
      }
      long value =
          amount
              .multiply(BigDecimal.valueOf(Math.max(1, interval)))
              .setScale(0, RoundingMode.HALF_UP)
              .longValueExact();
      long count = 0;
      if (interval > 0) {
        fraction += (double) (value % interval) / interval;
        long whole = Math.round(fraction);
        fraction -= whole;
        count = value / interval + whole;
      }
      file.add(row.sample().worth(count, value));
      return true;
    } catch (NumberFormatException e) {
      throw refused(
          row.line(), "ends in " + row.number() + ", which is not a number; mend or delete it");
    } catch (ArithmeticException e) {
      throw refused(row.line(), "has too large a number; mend it");
    }
  }

  private BadInputException refused(long line, String complaint) {
    return new BadInputException("line " + line + " of " + file.name + " " + complaint);
  }

  private Sample sampleOf(String names, long line) {
    List<String> path = new ArrayList<>();
    for (String name : names.split(";", -1)) {
      // The kernel cuts a thread's name at any byte, and a label may hold anything.
      if (name.indexOf('\uFFFD') >= 0 && !name.startsWith("[") && !name.startsWith("{")) {
        throw refused(
            line,
            "is not in UTF-8; save it in that encoding, or if it is Latin-1, use iconv -f latin1 -t utf8");
      }
      if (!name.isBlank()) {
        path.add(name.strip());
      }
    }
    if (path.isEmpty()) {
      throw refused(line, "has no frames; mend or delete it");
    }
    LabelSet labels = LabelSet.EMPTY;
    Matcher label = LABEL.matcher(path.get(0));
    if (path.size() > 1 && label.matches()) {
      labels = labels.with(label.group(1), label.group(2));
      path = path.subList(1, path.size());
    }
    String owner = path.size() > 1 ? FrameNames.threadIn(path.get(0)) : null;
    path = path.subList(owner == null ? 0 : 1, path.size());
    String thread = owner != null ? owner : labels.get(LabelQuery.THREAD);
    thread = thread.isEmpty() ? Profile.UNKNOWN_THREAD : thread;
    boolean hasClass = kind.labelKey().equals(LabelSet.CLASS);
    String type = hasClass ? FrameNames.classIn(path.get(path.size() - 1)) : null;
    List<Frame> stack =
        path.subList(0, path.size() - (type == null ? 0 : 1)).stream()
            .map(
                name -> frames.computeIfAbsent(name, it -> FrameNames.frame(it, Frame.NO_LINE, "")))
            .toList();
    return new Sample(
        kind,
        Sample.NO_TIME,
        ThreadIdentity.named(thread),
        file.profiles.stacks().add(FrameNames.withMarkers(stack, thread)),
        type == null ? labels : labels.with(LabelSet.CLASS, type),
        0,
        0);
  }
}
