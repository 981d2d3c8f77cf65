package dev.borescope.internal.cli.inspect;

import dev.borescope.internal.cli.attach.JvmFacts;
import dev.borescope.internal.cli.attach.PidParameter;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.attach.ThreadDumps;
import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.report.threads.ThreadAnalysis;
import dev.borescope.internal.report.threads.ThreadsJson;
import dev.borescope.internal.report.threads.ThreadsText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "threads",
    description = "Shows a running JVM's stacks, who waits for whom, and deadlocks.",
    footer = {"%nExamples:", "  borescope threads 4242", "  borescope threads 4242 --json"})
public final class ThreadsCommand implements Runnable {
  @Mixin PidParameter jvm = new PidParameter();

  @Mixin AppFlag app = new AppFlag();

  @Option(names = "--all", description = "Print every group and every frame.")
  boolean all;

  @Option(names = "--json", description = "Print everything as JSON.")
  boolean json;

  @Override
  public void run() {
    Target target = jvm.target();
    String program = new JvmFacts(target).program();
    ThreadAnalysis threads =
        new ThreadAnalysis(
            target.pid(), program, ThreadDumps.take(target, AgentLibrary.find()), app.packages);
    Terminal.result(json ? ThreadsJson.of(threads) + "\n" : ThreadsText.of(threads, all));
  }
}
