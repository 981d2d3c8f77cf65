package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.PidParameter;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.report.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diagnose",
    showEndOfOptionsDelimiterInUsageHelp = true,
    customSynopsis = {
      "borescope diagnose [OPTIONS] PID",
      "   or: borescope diagnose [OPTIONS] -- COMMAND..."
    },
    description = "Records all that is safe, then names what makes a JVM slow, stuck or leaky.",
    footer = {
      "%nExamples:",
      "  borescope diagnose 4242",
      "  borescope diagnose -- java -jar app.jar"
    })
public final class DiagnoseCommand implements Callable<Integer> {
  private static final long DEFAULT_NANOS = 15_000_000_000L;
  private static final List<Option> WITHOUT_PROBES =
      List.of(
          Option.CPU,
          Option.WALL,
          Option.KEEPERS,
          Option.NATIVE,
          Option.BLOCKERS,
          Option.BEST_EFFORT);
  private static final List<Option> WITH_PROBES = List.of(Option.REQUESTS, Option.EXCEPTIONS);

  @CommandLine.Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = AttachCommand.Length.class,
      description =
          "How long to record a running JVM. Default: 15s. A command is recorded until it ends, or until Ctrl-C.")
  @Nullable Long durationNanos;

  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The recording, which report reads. Default: borescope-PID.bore.")
  @Nullable Path output;

  @CommandLine.Option(
      names = "--probes",
      description =
          "Record endpoints, statements, peers and exceptions even if the JVM must compile all its code again for that.")
  boolean forcesProbes;

  @CommandLine.Option(
      names = "--json",
      description = "Print the result as JSON; for a command, on standard error.")
  boolean json;

  @Mixin AppFlag app = new AppFlag();

  @Parameters(paramLabel = "PID|COMMAND", arity = "1..*", hidden = true)
  List<String> words = new ArrayList<>();

  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    if (words.get(0).matches("\\d{1,10}")) {
      if (words.size() > 1) {
        throw new ParameterException(
            spec.commandLine(), "unexpected argument '" + words.get(1) + "'");
      }
      attach();
      return 0;
    }
    if (durationNanos != null) {
      throw new ParameterException(
          spec.commandLine(), "--duration is for a running JVM; end a command with Ctrl-C");
    }
    return RunCommand.record(
        words,
        options(true),
        output,
        json,
        (files, fields) -> Terminal.remark("\n" + result(files, fields, "")));
  }

  private void attach() {
    Target target = PidParameter.targetOf(Long.parseLong(words.get(0)));
    boolean usesProbes =
        forcesProbes || AgentConnection.takesProbesCheaply(target, AgentLibrary.find());
    List<Path> files =
        new Attachment(
                target,
                options(usesProbes),
                output,
                durationNanos == null ? DEFAULT_NANOS : durationNanos)
            .record();
    String remark =
        usesProbes
            ? ""
            : "Endpoints, statements and peers were not named, since probes would make this JVM compile all its code again; --probes adds them.\n";
    Terminal.result(
        result(
            files,
            fields -> {
              fields.writeStringField("output", files.get(0).toString());
              fields.writeBooleanField("probes", usesProbes);
            },
            remark));
  }

  private AgentOptions options(boolean usesProbes) {
    Map<Option, List<String>> chosen = new EnumMap<>(Option.class);
    Stream.concat(WITHOUT_PROBES.stream(), usesProbes ? WITH_PROBES.stream() : Stream.empty())
        .forEach(it -> chosen.put(it, List.of("")));
    if (!app.packages.isEmpty()) {
      chosen.put(Option.APP, app.packages);
    }
    return AgentOptions.ofFlags(chosen);
  }

  private String result(List<Path> files, Json.Fields first, String remark) {
    return json
        ? RecordingSummary.diagnosisJson(files, first)
        : RecordingSummary.diagnosis(files, remark);
  }
}
