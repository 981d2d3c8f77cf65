package dev.borescope.internal.cli.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.cli.attach.JvmFacts;
import dev.borescope.internal.cli.attach.PidParameter;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.attach.ThreadDumps;
import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.report.threads.DumpSeries;
import dev.borescope.internal.report.threads.ThreadAnalysis;
import dev.borescope.internal.report.threads.ThreadsJson;
import dev.borescope.internal.report.threads.ThreadsText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "threads",
    description = "Shows stacks, who waits for whom, and deadlocks, in a JVM or in saved dumps.",
    footer = {
      "%nExamples:",
      "  borescope threads 4242",
      "  borescope threads 4242 --json",
      "  borescope threads dump1.txt dump2.txt dump3.txt",
      "  borescope threads - < service.log"
    })
public final class ThreadsCommand implements Runnable {
  @Spec @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "PID|FILE",
      arity = "1..*",
      description =
          "A JVM's process id, as 'borescope ps' shows it; or dumps from jstack, jcmd or OpenJ9,"
              + " alone or in a log. - is standard input.")
  List<String> words = new ArrayList<>();

  @Mixin AppFlag app = new AppFlag();

  @Option(names = "--all", description = "Print every group and every frame.")
  boolean all;

  @Option(names = "--json", description = "Print everything as JSON.")
  boolean json;

  @Override
  public void run() {
    String first = words.get(0).strip();
    // A file's name may be a number too, but then it is among others, or has ./ before it.
    boolean meansPid =
        first.matches("\\d+")
            ? words.size() == 1 || !Files.exists(Path.of(first))
            : words.size() == 1 && first.matches("\\w+") && !Files.exists(Path.of(first));
    if (meansPid) {
      if (words.size() > 1 || !PidParameter.isPid(first)) {
        throw new ParameterException(
            requireNonNull(command).commandLine(),
            "PID: '"
                + String.join(" ", words)
                + "' is no process id and no file; 'borescope ps' lists JVMs");
      }
      showRunning(PidParameter.targetOf(Long.parseLong(first)));
    } else {
      showSaved();
    }
  }

  private void showSaved() {
    List<ThreadAnalysis> jvms =
        DumpSeries.of(DumpInputs.read(words)).stream()
            .map(series -> new ThreadAnalysis(series, app.packages))
            .toList();
    if (jvms.size() > 1) {
      Terminal.error(
          "the dumps are of " + jvms.size() + " JVMs or formats, and each is shown alone");
    }
    Terminal.result(
        json
            ? ThreadsJson.of(jvms) + "\n"
            : jvms.stream().map(it -> ThreadsText.of(it, all)).collect(joining("\n")));
  }

  private void showRunning(Target target) {
    String program = new JvmFacts(target).program();
    ThreadAnalysis threads =
        new ThreadAnalysis(
            target.pid(), program, ThreadDumps.take(target, AgentLibrary.find()), app.packages);
    Terminal.result(json ? ThreadsJson.of(threads) + "\n" : ThreadsText.of(threads, all));
  }
}
