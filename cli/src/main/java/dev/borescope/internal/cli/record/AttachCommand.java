package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.attach.PidParameter;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.values.Durations;
import dev.borescope.internal.recording.control.Protocol;
import dev.borescope.internal.report.text.Json;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "attach",
    description = "Records a running JVM, then leaves it as it was.",
    footer = {
      "%nExamples:",
      "  borescope attach 4242 --duration 30s -o app.bore",
      "  borescope attach 4242 --wall --locks"
    })
public final class AttachCommand implements Runnable {
  @Mixin PidParameter jvm = new PidParameter();
  @Mixin RecordingFlags flags = new RecordingFlags();

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = Length.class,
      description = "How long to record, such as 30s or 5m. Default: until Ctrl-C.")
  long durationNanos = Protocol.UNLIMITED;

  @Option(names = "--json", description = "Print the summary as JSON.")
  boolean json;

  @Override
  public void run() {
    AgentOptions options = flags.options(List.of());
    Target target = jvm.target();
    if (options.isDryRun()) {
      DryRuns.attach(options, target, json);
      return;
    }
    if (!options.records()) {
      new Attachment(target, options, null, durationNanos).runAgentsAlone();
      if (json) {
        Terminal.result("{}\n");
      }
      return;
    }
    List<Path> files =
        new Attachment(target, options, flags.output(), durationNanos).forJson(json).record();
    Json.Fields first = fields -> fields.writeStringField("output", files.get(0).toString());
    Terminal.result(json ? RecordingSummary.json(files, first) : RecordingSummary.text(files));
  }

  static final class Length implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      long nanos = Durations.parseNanos(text);
      if (nanos < Durations.MIN_INTERVAL_NANOS) {
        throw new BadInputException("the duration '" + text + "' is too short; give 1ms or more");
      }
      return nanos;
    }
  }
}
