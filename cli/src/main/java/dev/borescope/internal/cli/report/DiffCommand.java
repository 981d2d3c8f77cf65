package dev.borescope.internal.cli.report;

import dev.borescope.internal.cli.heap.HeapDiffCommand;
import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.input.FilterFlags;
import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.input.KindNames;
import dev.borescope.internal.cli.input.Merge;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.PageName;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.heap.dump.DumpFile;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.report.Diff;
import dev.borescope.internal.report.DiffJson;
import dev.borescope.internal.report.DiffPage;
import dev.borescope.internal.report.DiffText;
import dev.borescope.internal.report.text.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "diff",
    description = "Shows what changed between two profiles or two heap dumps.",
    footer = {
      "%nExamples:",
      "  borescope diff old.bore new.bore -o change.html",
      "  borescope diff main.bore branch.bore --kind alloc --fail-over 5%%"
    })
public final class DiffCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "BEFORE", description = "Any file that report reads.")
  Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "AFTER", description = "The file to compare with it.")
  Path after = Path.of("");

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      completionCandidates = KindNames.class,
      description = "The profile to compare, as for report. Default: the first that both have.")
  @Nullable Kind kind;

  @Mixin FilterFlags filters = new FilterFlags();

  @Mixin AppFlag app = new AppFlag();

  @Option(
      names = "--shares",
      description = "Compare shares and not amounts, for runs of different length or load.")
  boolean shares;

  @Option(
      names = "--fail-over",
      paramLabel = "N%",
      converter = Percentage.class,
      description =
          "Exit with 1 if the total or a method grew, beyond noise, by more than this much of the"
              + " earlier total.")
  @Nullable BigDecimal limit;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      converter = PageName.class,
      description = "Write one offline page with a differential flame graph.")
  @Nullable Path output;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public Integer call() {
    if (kind == null
        && !shares
        && filters.filter().keepsAll()
        && filters.filter().by() == null
        && limit == null
        && DumpFile.isJvmDump(before)
        && DumpFile.isJvmDump(after)) {
      HeapDiffCommand dumps = new HeapDiffCommand();
      dumps.before = before;
      dumps.after = after;
      dumps.output = output;
      dumps.options.json = json;
      dumps.options.app = app;
      dumps.run();
      return ExitCode.OK;
    }
    Path page = output;
    if (page != null) {
      Inputs.checkOutput(page, List.of(before, after));
    }
    Diff diff = compare();
    List<Diff.Change> grown = limit == null ? List.of() : diff.grownOver(limit.doubleValue() / 100);
    long bytes = page == null ? 0 : OutputFile.write(page, new DiffPage(diff)::writeTo);
    if (json) {
      Terminal.result(json(diff, grown, bytes) + "\n");
    } else if (page == null) {
      Terminal.result(DiffText.full(diff));
    } else {
      String name = Terminal.quoted(page.toString());
      Terminal.result(DiffText.brief(diff) + "\nWrote " + name + "; open it in a browser.\n");
    }
    if (grown.isEmpty()) {
      return ExitCode.OK;
    }
    Terminal.error("over the limit of " + limit + "%: " + DiffText.growth(diff, grown));
    return ExitCode.SOFTWARE;
  }

  private Diff compare() {
    Merge first = new Merge(List.of(before), filters.filter(), kind, null);
    Merge second = new Merge(List.of(after), filters.filter(), kind, null);
    first.checkLabels(second);
    second.checkLabels(first);
    Profiles earlier = first.profiles;
    Profiles later = second.profiles;
    app.applyTo(earlier, later);
    KindNames.check(kind, Stream.concat(earlier.kinds().stream(), later.kinds().stream()).toList());
    Kind chosen =
        earlier.kinds().stream()
            .filter(later.kinds()::contains)
            .filter(common -> kind == null || common.equals(kind))
            .findFirst()
            .orElseThrow(() -> mismatch(earlier, later));
    if (first.isFilteredAway(chosen) && second.isFilteredAway(chosen)) {
      throw second.nothingKept(chosen);
    }
    Diff diff = new Diff(earlier.of(chosen), later.of(chosen), shares);
    // No contention or allocation is a result. No samples of time is a recording that failed.
    if (limit != null && chosen.hasInterval() && !diff.hasBothSides()) {
      throw new BadInputException(
          (diff.total().before() == 0 ? before : after)
              + " has no samples, so --fail-over cannot judge; "
              + (earlier.isFiltered() ? "widen the filter" : "record again"));
    }
    return diff;
  }

  private BadInputException mismatch(Profiles earlier, Profiles later) {
    return new BadInputException(
        "%s has %s, and %s has %s; %s"
            .formatted(
                before,
                kindsOf(earlier),
                after,
                kindsOf(later),
                kind == null ? "record both alike" : "give a --kind that both have"));
  }

  private static String kindsOf(Profiles profiles) {
    return profiles.kinds().stream().map(Kind::id).collect(Collectors.joining("|"));
  }

  private String json(Diff diff, List<Diff.Change> grown, long bytes) {
    return Json.object(
        fields -> {
          DiffJson.writeFields(diff, fields);
          if (limit != null) {
            DiffJson.writeChanges("overLimit", grown, fields);
          }
          if (output != null) {
            fields.writeStringField("output", output.toString());
            fields.writeNumberField("bytes", bytes);
          }
        });
  }

  static final class Percentage implements ITypeConverter<BigDecimal> {
    @Override
    public BigDecimal convert(String word) {
      // A bare 0.05 could mean either 5% or a hundredth of that.
      if (!word.matches("\\d{1,9}([.,]\\d{1,2})? ?%")) {
        throw new TypeConversionException("'" + word + "' is not a percentage; write it as 5%");
      }
      return new BigDecimal(word.replace(',', '.').replace("%", "").strip());
    }
  }
}
