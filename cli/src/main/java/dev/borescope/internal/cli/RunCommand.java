package dev.borescope.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Durations;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.report.Json;
import dev.borescope.internal.report.JsonReport;
import dev.borescope.internal.report.Summary;
import dev.borescope.internal.report.TerminalReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "run",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Records every JVM that a command starts, until it ends.")
final class RunCommand implements Callable<Integer> {
  @Option(names = "--cpu", description = "Sample CPU time. This is the default, unless --agent is given.")
  boolean cpu;

  @Option(
      names = "--agent",
      paramLabel = "JAR[=OPTIONS]",
      description = "Run an agent written against the JVMTI API. May be repeated.")
  List<String> agents = new ArrayList<>();

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      defaultValue = "10ms",
      converter = Interval.class,
      description = "A thread's CPU time between samples, from 1ms to 10s. Default: 10ms.")
  long intervalNanos;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "The first JVM's recording; others add their pid to the name."
              + " Default: borescope-PID.bore.")
  @Nullable Path output;

  @Option(names = "--json", description = "Print the summary as JSON, on standard error.")
  boolean json;

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description = "java itself, or anything that starts it, such as mvn test.")
  List<String> command = new ArrayList<>();

  @SuppressWarnings("NullAway.Init")
  @Spec CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    String loading = AgentLibrary.agentPath(AgentLibrary.find()) + "=" + AgentJars.options(agents);
    if (!cpu && !agents.isEmpty()) {
      return runWithoutRecording(loading);
    }
    RunOutput recordings = new RunOutput(output);
    String agent = loading + "cpu,interval=" + intervalNanos + "ns," + recordings.agentOptions();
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
      summarize(recordings.find(), exitCode);
    } catch (BadInputException e) {
      Terminal.error(String.valueOf(e.getMessage()));
    }
    return exitCode;
  }

  private int runWithoutRecording(String agent) throws InterruptedException {
    if (output != null) {
      throw new ParameterException(spec.commandLine(), "--agent alone records nothing; add --cpu, or drop -o");
    }
    try (ChildProcess child = new ChildProcess(command, agent)) {
      int exitCode = child.run();
      if (json) {
        Terminal.remark("\n" + Json.object(fields -> fields.writeNumberField("exitCode", exitCode)) + "\n");
      }
      return exitCode;
    }
  }

  private void summarize(List<Path> files, int exitCode) {
    if (files.isEmpty()) {
      Terminal.error(
          "nothing was recorded; '"
              + command.get(0)
              + "' must start a JVM, 17 or later, and pass JAVA_TOOL_OPTIONS on to it");
      if (!json) {
        return;
      }
    }
    Profile profile = new Profile();
    files.forEach(file -> BoreReader.readInto(profile, file));
    Summary summary = Summary.of(profile);
    if (json) {
      Json.Fields result =
          fields -> {
            fields.writeNumberField("exitCode", exitCode);
            JsonReport.writeFields(summary, fields);
          };
      // The command's last line may be unfinished.
      Terminal.remark("\n" + Json.object(result) + "\n");
    } else {
      Terminal.remark("\n" + TerminalReport.brief(summary) + nextSteps(files));
    }
  }

  private static String nextSteps(List<Path> files) {
    String launcher = Terminal.quoted(System.getProperty("borescope.command", "borescope"));
    String report =
        files.stream()
            .map(file -> typed(file.toString()))
            .collect(joining(" ", launcher + " report ", ""));
    String page = typed(files.get(0).toString().replaceFirst("\\.bore$", "") + ".html");
    return "\nFull report:  " + report + "\nFlame graph:  " + report + " -o " + page + "\n";
  }

  private static String typed(String file) {
    return Terminal.quoted(file.startsWith("-") ? "./" + file : file);
  }

  static final class Interval implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return Durations.parseInterval(text);
      } catch (BadInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
