package dev.borescope.internal.cli.heap;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.output.PageName;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.heap.analysis.Branch;
import dev.borescope.internal.heap.analysis.Classes;
import dev.borescope.internal.heap.analysis.Folding;
import dev.borescope.internal.heap.analysis.Inspection;
import dev.borescope.internal.heap.analysis.Leaks;
import dev.borescope.internal.heap.analysis.Members;
import dev.borescope.internal.heap.analysis.Overview;
import dev.borescope.internal.heap.analysis.Paths;
import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.analysis.Survivors;
import dev.borescope.internal.heap.analysis.Threads;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.analysis.Waste;
import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.report.heap.HeapPage;
import dev.borescope.internal.report.heap.LeaksText;
import dev.borescope.internal.report.heap.ObjectsText;
import dev.borescope.internal.report.heap.TablesText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The commands that read one heap dump. */
final class HeapQuestions {
  private static final String OBJECT =
      "An object's id or a class, and any path from it: 0x7ff0a1c8.table[0], Cache.USERS[ann].";

  static final String VALUES = "Put objects' values in the page. They may be secrets.";

  private HeapQuestions() {}

  /** A question about one dump. */
  abstract static class Question implements Runnable {
    @Parameters(
        index = "0",
        paramLabel = "DUMP",
        description = "An HPROF file: plain, compressed or in an archive.")
    Path file = Path.of("");

    @Option(
        names = "--dump",
        paramLabel = "N",
        order = 100,
        converter = HeapOptions.Count.class,
        description = "Which dump, in a file or archive with several. Default: 1.")
    int number = 1;

    @Mixin HeapOptions options = new HeapOptions();

    @Override
    public void run() {
      options.print(this::answer);
    }

    abstract String answer();

    Heap open() {
      return options.opening(file, number).open();
    }

    <T extends Record> String format(Heap heap, T result, Function<T, String> text) {
      return options.format(result, Warnings.of(heap), text);
    }
  }

  /** One whose answer has rows. */
  abstract static class Listing extends Question {
    @Option(
        names = {"-n", "--limit"},
        paramLabel = "N",
        order = 99,
        converter = HeapOptions.Count.class,
        description = "The most rows in a list. Default: ${DEFAULT-VALUE}.")
    int limit;

    Listing(int limit) {
      this.limit = limit;
    }
  }

  @Command(
      description = "Shows the dump's size, its layout and the largest retainers.",
      footer = {"%nExample:", "  borescope heap summary app.hprof"})
  static final class SummaryCommand extends Question {
    @Override
    String answer() {
      Heap heap = open();
      return format(heap, Overview.of(heap), TablesText::summary);
    }
  }

  @Command(
      description = "Names what leaks, the fields that hold it, and why.",
      footer = {
        "%nExamples:",
        "  borescope heap leaks app.hprof --threshold 2",
        "  borescope heap leaks app.hprof app.bore"
      })
  static final class LeaksCommand extends Listing {
    @Option(
        names = "--threshold",
        paramLabel = "PERCENT",
        converter = Percent.class,
        description =
            "The share of the used heap that makes a suspect, however small. Default: 5, and 5 MB.")
    @Nullable Double percent;

    @Parameters(index = "1..*", paramLabel = "RECORDING", description = HeapRecordings.HELP)
    List<Path> recordingFiles = new ArrayList<>();

    LeaksCommand() {
      super(10);
    }

    @Override
    String answer() {
      HeapRecordings recordings = new HeapRecordings(file, recordingFiles);
      Heap heap = open();
      Survivors survivors = recordings.survivorsIn(heap);
      Leaks leaks = Leaks.of(heap, percent == null ? null : percent / 100, limit, survivors);
      String place =
          options.indexDirectory == null
              ? ""
              : " --index-dir " + Terminal.quoted(options.indexDirectory.toString());
      String next =
          HeapOptions.typed("dominators", file) + (number == 1 ? "" : " --dump " + number) + place;
      return options.format(
          leaks, Warnings.of(heap, survivors), found -> LeaksText.leaks(found, next));
    }
  }

  @Command(
      description = "Counts objects and bytes by class, package or loader.",
      footer = {
        "%nExample:",
        "  borescope heap classes app.hprof --filter com.shop --sort retained"
      })
  static final class ClassesCommand extends Listing {
    @Option(
        names = "--filter",
        paramLabel = "TEXT",
        converter = Filter.class,
        description = "Only classes with TEXT in their name, where * is any text; or /REGEX/.")
    @Nullable Pattern filter;

    @Option(
        names = "--group-by",
        paramLabel = "KEY",
        description = "class (the default), package or loader.")
    Classes.Grouping grouping = Classes.Grouping.CLASS;

    @Option(
        names = "--sort",
        paramLabel = "KEY",
        description = "shallow (the default), retained or count.")
    Classes.Order order = Classes.Order.SHALLOW;

    @Option(
        names = "--no-retained",
        description = "Only count, in one pass and with no index. Includes unreachable objects.")
    boolean onlyCounts;

    @Spec picocli.CommandLine.Model.@Nullable CommandSpec spec;

    ClassesCommand() {
      super(25);
    }

    @Override
    String answer() {
      Classes.Query query = new Classes.Query(filter, grouping, order, limit);
      Function<Classes, String> text =
          table -> TablesText.classes(table, grouping.name().toLowerCase(Locale.ROOT));
      if (!onlyCounts) {
        Heap heap = open();
        return format(heap, Classes.of(heap, query), text);
      }
      if (order == Classes.Order.RETAINED) {
        throw new ParameterException(
            requireNonNull(spec).commandLine(),
            "--sort retained needs retained sizes; leave out --no-retained");
      }
      Census census = options.opening(file, number).census();
      return options.format(Classes.of(census, query), Warnings.of(census, number), text);
    }
  }

  @Command(
      description = "Shows the tree of what keeps what alive, with like siblings folded.",
      footer = {
        "%nExamples:",
        "  borescope heap dominators app.hprof com.shop.Cache.ENTRIES",
        "  borescope heap dominators app.hprof --open com.shop.Session"
      })
  static final class DominatorsCommand extends Listing {
    /** Deeper than this, open the tree further down. */
    private static final int MOST_DEPTH = 200;

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "OBJECT",
        description = OBJECT + " Default: all roots.")
    @Nullable String object;

    @Option(
        names = "--depth",
        paramLabel = "N",
        converter = HeapOptions.Count.class,
        description = "The most levels, up to 200. Default: ${DEFAULT-VALUE}.")
    int depth = 10;

    @Option(
        names = "--open",
        paramLabel = "CLASS",
        description = "List one by one the largest objects of CLASS under OBJECT.")
    @Nullable String opened;

    DominatorsCommand() {
      super(10);
    }

    @Override
    String answer() {
      Heap heap = open();
      int start = object == null ? 0 : Selection.object(heap, object);
      Branch top =
          opened != null
              ? Members.of(heap, start, opened, true, limit)
              : Folding.openedAt(heap, start, Math.min(depth, MOST_DEPTH), limit);
      return format(heap, top, tree -> TablesText.dominators(tree, heap.usedBytes()));
    }
  }

  @Command(
      description = "Shows shortest paths from roots to an object, or to a class's instances.",
      footer = {"%nExample:", "  borescope heap paths app.hprof com.shop.Session"})
  static final class PathsCommand extends Listing {
    @Parameters(
        index = "1",
        paramLabel = "TARGET",
        description = "An object's id; a class, for all its instances; or a path from either.")
    String target = "";

    @Option(
        names = "--weak",
        description = "Also follow weak, soft, phantom and finalizer references.")
    boolean followsWeak;

    PathsCommand() {
      super(5);
    }

    @Override
    String answer() {
      Heap heap = open();
      Paths.Result paths =
          Selection.isClass(heap, target)
              ? Paths.toClass(heap, target, followsWeak, limit)
              : Paths.toObject(heap, Selection.object(heap, target), followsWeak, limit);
      return format(heap, paths, found -> LeaksText.paths(found, target));
    }
  }

  @Command(
      description = "Shows an object's values and contents, and who refers to it.",
      footer = {"%nExample:", "  borescope heap object app.hprof 0x7ff0a1c8"})
  static final class ObjectCommand extends Listing {
    @Parameters(index = "1", paramLabel = "OBJECT", description = OBJECT)
    String object = "";

    ObjectCommand() {
      super(20);
    }

    @Override
    String answer() {
      Heap heap = open();
      return format(
          heap, Inspection.of(heap, Selection.object(heap, object), limit), ObjectsText::object);
    }
  }

  @Command(
      description = "Shows stacks, and what their locals retain.",
      footer = {"%nExample:", "  borescope heap threads app.hprof --depth 30"})
  static final class ThreadListCommand extends Listing {
    @Option(
        names = "--depth",
        paramLabel = "N",
        converter = HeapOptions.Count.class,
        description =
            "After N frames, print only those with large locals. Default: ${DEFAULT-VALUE}.")
    int depth = 12;

    ThreadListCommand() {
      super(10);
    }

    @Override
    String answer() {
      Heap heap = open();
      return format(heap, Threads.of(heap, limit), threads -> ObjectsText.threads(threads, depth));
    }
  }

  @Command(
      description = "Finds duplicate strings and arrays, and empty and oversized collections.",
      footer = {"%nExample:", "  borescope heap waste app.hprof"})
  static final class WasteCommand extends Listing {
    WasteCommand() {
      super(10);
    }

    @Override
    String answer() {
      Heap heap = open();
      return format(heap, Waste.of(heap, limit), TablesText::waste);
    }
  }

  @Command(
      description = "Writes one offline page with suspects, a flame graph, classes and objects.",
      footer = {"%nExample:", "  borescope heap report app.hprof -o heap.html"})
  static final class PageCommand extends Question {
    @Option(
        names = {"-o", "--output"},
        required = true,
        paramLabel = "FILE.html",
        converter = PageName.class,
        description = "The page to write.")
    Path output = Path.of("");

    @Option(names = "--values", description = VALUES)
    boolean showsValues;

    @Parameters(index = "1..*", paramLabel = "RECORDING", description = HeapRecordings.HELP)
    List<Path> recordingFiles = new ArrayList<>();

    @Override
    String answer() {
      Inputs.checkOutput(output, Stream.concat(Stream.of(file), recordingFiles.stream()).toList());
      HeapRecordings recordings = new HeapRecordings(file, recordingFiles);
      Heap heap = open();
      Survivors survivors = recordings.survivorsIn(heap);
      List<String> warnings = Warnings.of(heap, survivors);
      HeapPage page = new HeapPage(heap, warnings, showsValues);
      Leaks leaks = page.suspects(survivors);
      return options.writePage(
          output, out -> page.writeTo(out, leaks), warnings, HeapPage.brief(leaks));
    }
  }

  static final class Filter implements ITypeConverter<Pattern> {
    @Override
    public Pattern convert(String text) {
      boolean isRegex = text.length() > 2 && text.startsWith("/") && text.endsWith("/");
      try {
        return Pattern.compile(
            isRegex
                ? text.substring(1, text.length() - 1)
                : Pattern.quote(text.replace('/', '.')).replace("*", "\\E.*\\Q"),
            Pattern.CASE_INSENSITIVE);
      } catch (PatternSyntaxException e) {
        throw new TypeConversionException(
            "'" + text + "' is no regular expression (" + e.getDescription() + ")");
      }
    }
  }

  static final class Percent implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      String number = text.strip().replace(',', '.').replaceFirst("%$", "");
      double value = number.matches("\\d*\\.?\\d+") ? Double.parseDouble(number) : 0;
      if (value < 0.01 || value > 100) {
        throw new TypeConversionException(
            "'" + text + "' is not a share; give a percentage from 0.01 to 100");
      }
      return value;
    }
  }
}
