package dev.borescope.internal.cli.heap;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "heap",
    description = "Analyses a heap dump, or takes one.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nTo begin:",
      "  borescope heap dump 4242 -o app.hprof",
      "  borescope heap leaks app.hprof"
    })
public final class HeapCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  /** They are added only when they may be needed, since picocli takes milliseconds for each. */
  public static void addSubcommands(CommandLine heap, String typed) {
    Map<String, Supplier<Object>> all = new LinkedHashMap<>();
    all.put("leaks", HeapQuestions.LeaksCommand::new);
    all.put("summary", HeapQuestions.SummaryCommand::new);
    all.put("classes", HeapQuestions.ClassesCommand::new);
    all.put("dominators", HeapQuestions.DominatorsCommand::new);
    all.put("paths", HeapQuestions.PathsCommand::new);
    all.put("object", HeapQuestions.ObjectCommand::new);
    all.put("instances", InstancesCommand::new);
    all.put("find", FindCommand::new);
    all.put("query", QueryCommand::new);
    all.put("threads", HeapQuestions.ThreadListCommand::new);
    all.put("waste", HeapQuestions.WasteCommand::new);
    all.put("report", HeapQuestions.PageCommand::new);
    all.put("diff", HeapDiffCommand::new);
    all.put("explore", HeapExploreCommand::new);
    all.put("redact", HeapRedactCommand::new);
    all.put("dump", HeapDumpCommand::new);
    all.forEach(
        (name, command) -> {
          if (name.equals(typed) || !all.containsKey(typed)) {
            heap.addSubcommand(name, command.get());
          }
        });
  }

  @Override
  public Integer call() {
    requireNonNull(spec).commandLine().usage(System.err);
    return ExitCode.USAGE;
  }
}
