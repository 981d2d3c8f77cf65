package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.launch.ChildProcess;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.report.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Records every JVM that a command starts, until it ends.",
    footer = {
      "%nExamples:",
      "  borescope run -o app.bore -- java -jar app.jar",
      "  borescope run --cpu --alloc --locks -- mvn test",
      "  borescope run --time 'com.shop.*' -- java -jar shop.jar",
      "  borescope run --trace 'maximal=mt,methods={com/shop/*.*()}' -- ./start.sh"
    })
public final class RunCommand implements Callable<Integer> {
  @Mixin RecordingFlags flags = new RecordingFlags();

  @Option(names = "--json", description = "Print the summary as JSON, on standard error.")
  boolean json;

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description = "java itself, or anything that starts it, such as mvn test.")
  List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    AgentOptions options = flags.options(XtraceFlags.lift(command));
    if (options.isDryRun()) {
      return DryRuns.run(options, command, json);
    }
    if (!options.records()) {
      return runWithoutRecording(options.text());
    }
    return record(
        command,
        options,
        flags.output(),
        json,
        (files, fields) -> RecordingSummary.print(files, json, fields));
  }

  /** Returns the command's exit code, after the summary has had the files and that code's field. */
  static int record(
      List<String> command,
      AgentOptions options,
      @Nullable Path output,
      boolean json,
      BiConsumer<List<Path>, Json.Fields> summary)
      throws InterruptedException {
    RunOutput recordings = new RunOutput(output, options.rotation());
    RunOutput.warnOfForeignName(output);
    String agent = recordings.agentText(options);
    int exitCode;
    // From here a signal is passed on and does not end us, so the earlier recording comes back.
    try (ChildProcess child = new ChildProcess(command, agent)) {
      recordings.setEarlierAside();
      try {
        exitCode = child.run();
      } finally {
        recordings.settleEarlier();
      }
    }
    // Scripts rely on the command's exit code, so trouble with the summary does not change it.
    try {
      List<Path> files = recordings.find();
      if (files.isEmpty()) {
        Terminal.error(
            "nothing was recorded; '"
                + command.get(0)
                + "' must start a JVM, 17 or later, that writes no CDS archive, and pass JAVA_TOOL_OPTIONS on to it");
      }
      if (json || !files.isEmpty()) {
        summary.accept(files, fields -> fields.writeNumberField("exitCode", exitCode));
      }
    } catch (BadInputException e) {
      Terminal.error(String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      Terminal.error("the recordings are kept, but too large to sum up; report on fewer at a time");
    }
    return exitCode;
  }

  private int runWithoutRecording(String agent) throws InterruptedException {
    try (ChildProcess child = new ChildProcess(command, agent)) {
      int exitCode = child.run();
      if (json) {
        Terminal.remark(
            "\n" + Json.object(fields -> fields.writeNumberField("exitCode", exitCode)) + "\n");
      }
      return exitCode;
    }
  }
}
