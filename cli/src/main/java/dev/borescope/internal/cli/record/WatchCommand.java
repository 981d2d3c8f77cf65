package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.JvmFacts;
import dev.borescope.internal.cli.attach.PidParameter;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.watch.WatchOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "Prints calls of a running JVM's methods, with their values and times.",
    footer = {
      "%nExamples:",
      "  borescope watch 4242 Cart.add",
      "  borescope watch 4242 'com.shop.*' --when thrown --stack",
      "  borescope watch 4242 Till.pay --when 'arg0.country == \"NZ\" && time > 50ms'"
    })
public final class WatchCommand implements Runnable {
  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec command;

  @Mixin PidParameter jvm = new PidParameter();

  @Parameters(
      index = "1",
      paramLabel = "METHODS",
      description = "Patterns, such as Cart.add or 'com.shop.*,!*.get*'.")
  String methods = "";

  @Option(
      names = "--when",
      paramLabel = "CONDITION",
      description =
          "Only calls for which it holds. It compares arg0, arg1..., this, result, thrown and time, or their fields, with literals.")
  @Nullable String when;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Stop after so many calls. Default: 100.")
  @Nullable String count;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = AttachCommand.Length.class,
      description = "Stop after this long. Default: 10m.")
  long durationNanos = Duration.ofMinutes(10).toNanos();

  @Option(
      names = {"-x", "--depth"},
      paramLabel = "N",
      description = "How many levels of fields and elements to show, up to 10. Default: 2.")
  @Nullable String depth;

  @Option(
      names = "--items",
      paramLabel = "N",
      description = "How many elements of an array or a collection to show. Default: 20.")
  @Nullable String items;

  @Option(
      names = "--chars",
      paramLabel = "N",
      description = "How much of a string to show. Default: 256.")
  @Nullable String chars;

  @Option(names = "--this", description = "Show the receiver's fields too.")
  boolean opensReceiver;

  @Option(
      names = "--after",
      description = "Show objects as the call left them, not as it got them.")
  boolean after;

  @Option(names = "--stack", description = "Show the callers.")
  boolean stack;

  @Option(names = "--wait", description = "Take names on trust, for classes that load later.")
  boolean waits;

  @Option(
      names = "--mask",
      paramLabel = "METHODS",
      description =
          "Hide the values of these methods, of all that they call, and of these fields, such as 'Login.*,*.password'.")
  List<String> masks = new ArrayList<>();

  @Option(
      names = "--masktext",
      paramLabel = "LIST",
      description = "Hide any text that contains one of these, such as 'sk_live_,####-####'.")
  List<String> textMasks = new ArrayList<>();

  @Option(
      names = "--budget",
      paramLabel = "PERCENT",
      description =
          "Switch off the costliest probes when they take more of the CPU time, such as 2%%. Default: a running recording's, or none.")
  @Nullable String budget;

  @Option(names = "--json", description = "Print each call as a line of JSON.")
  boolean json;

  @Override
  public void run() {
    WatchOptions options = options();
    Target target = jvm.target();
    String subject = new JvmFacts(target).program() + ", pid " + target.pid();
    try (AgentConnection agent =
        AgentConnection.watch(target, AgentLibrary.find(), options, durationNanos)) {
      new WatchSession(agent, subject, options, durationNanos, json).follow();
    }
  }

  /** Refuses, as wrong usage, what the agent would. */
  private WatchOptions options() {
    Map<String, @Nullable String> flags = new HashMap<>();
    flags.put(WatchOptions.METHODS, joined(List.of(methods)));
    flags.put("when", when);
    flags.put("count", count);
    flags.put("depth", depth);
    flags.put("items", items);
    flags.put("chars", chars);
    flags.put("this", opensReceiver ? "" : null);
    flags.put("after", after ? "" : null);
    flags.put("stack", stack ? "" : null);
    flags.put("wait", waits ? "" : null);
    flags.put("mask", joined(masks));
    flags.put("masktext", joined(textMasks));
    flags.put("budget", budget);
    flags.values().removeIf(Objects::isNull);
    try {
      return new WatchOptions(flags);
    } catch (BadInputException e) {
      throw new ParameterException(command.commandLine(), e.getMessage());
    }
  }

  /** A list may have the braces of a trace's option, which must not become part of a mask. */
  private static @Nullable String joined(List<String> lists) {
    return lists.isEmpty()
        ? null
        : lists.stream()
            .map(list -> list.strip().replaceFirst("^\\{(.*)}$", "$1"))
            .collect(Collectors.joining(","));
  }
}
