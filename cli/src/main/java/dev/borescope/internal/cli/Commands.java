package dev.borescope.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.cli.convert.ConvertCommand;
import dev.borescope.internal.cli.convert.TraceFormatCommand;
import dev.borescope.internal.cli.heap.HeapCommand;
import dev.borescope.internal.cli.input.KindNames;
import dev.borescope.internal.cli.inspect.PsCommand;
import dev.borescope.internal.cli.inspect.ThreadsCommand;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.cli.push.PushCommand;
import dev.borescope.internal.cli.record.AttachCommand;
import dev.borescope.internal.cli.record.DiagnoseCommand;
import dev.borescope.internal.cli.record.RunCommand;
import dev.borescope.internal.cli.record.TraceCommand;
import dev.borescope.internal.cli.record.TracepointsCommand;
import dev.borescope.internal.cli.record.WatchCommand;
import dev.borescope.internal.cli.report.DiffCommand;
import dev.borescope.internal.cli.report.LastCommand;
import dev.borescope.internal.cli.report.ReportCommand;
import dev.borescope.internal.cli.top.TopCommand;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks a command, and turns every failure into one line and an exit code. */
@Command(
    name = "borescope",
    description = "Looks inside a running JVM.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Commands.Version.class,
    sortOptions = false)
final class Commands {
  private static final int FAILURE = 1;
  private static final List<Class<?>> COMMANDS =
      List.of(
          DiagnoseCommand.class,
          RunCommand.class,
          AttachCommand.class,
          PsCommand.class,
          TopCommand.class,
          ThreadsCommand.class,
          WatchCommand.class,
          TraceCommand.class,
          TracepointsCommand.class,
          ReportCommand.class,
          DiffCommand.class,
          LastCommand.class,
          HeapCommand.class,
          ConvertCommand.class,
          PushCommand.class,
          TraceFormatCommand.class,
          LibCommand.class,
          CompletionCommand.class);

  private Commands() {}

  /** Each command costs picocli some 15 ms to prepare, so if words name one, only that one is. */
  static CommandLine prepare(String... words) {
    CommandLine line = new CommandLine(new Commands());
    addCommands(line, words.length > 0 ? words[0] : "");
    CommandLine heap = line.getSubcommands().get("heap");
    if (heap != null) {
      HeapCommand.addSubcommands(heap, words.length > 1 ? words[1] : "");
    }
    // An @file is for the recorded command, and javac and java give it their own meaning.
    line.setExpandAtFiles(false);
    line.setCaseInsensitiveEnumValuesAllowed(true);
    line.registerConverter(Kind.class, KindNames::parse);
    CommandLine run = line.getSubcommands().get("run");
    if (run != null) {
      run.setStopAtPositional(true);
    }
    // Options may follow a pid, but those that follow a command are its own.
    CommandLine diagnose = line.getSubcommands().get("diagnose");
    if (diagnose != null) {
      diagnose.setStopAtPositional(!firstParameter(diagnose, words).matches("\\d+"));
    }
    line.getCommandSpec()
        .usageMessage()
        .footer(
            "%nTo begin:",
            "  borescope diagnose PID",
            "  borescope run -o app.bore -- java -jar app.jar",
            "  borescope report app.bore -o app.html");
    return line;
  }

  /** The first word after a command's name that is no option and no option's value, or empty. */
  private static String firstParameter(CommandLine command, String[] words) {
    for (int at = 1; at < words.length; at++) {
      if (!words[at].startsWith("-")) {
        return words[at];
      }
      OptionSpec option = command.getCommandSpec().optionsMap().get(words[at]);
      at += option == null ? 0 : option.arity().min();
    }
    return "";
  }

  /** Returns the exit code. */
  static int execute(String[] typedWords) {
    String[] arguments = withHelpAsOption(typedWords);
    CommandLine line = prepare(arguments);
    if (arguments.length == 0) {
      line.usage(System.err, Ansi.OFF);
      return ExitCode.USAGE;
    }
    line.setParameterExceptionHandler((wrong, typed) -> wrongUsage(wrong));
    line.setExecutionExceptionHandler((failure, command, parsed) -> failed(failure));
    try {
      return line.execute(arguments);
    } catch (OutOfMemoryError e) {
      Terminal.error(
          "out of memory in a heap of "
              + Text.size(Runtime.getRuntime().maxMemory())
              + "; give less input, or run java -Xmx... -jar borescope.jar");
      return FAILURE;
    }
  }

  private static void addCommands(CommandLine line, String typed) {
    for (Class<?> command : COMMANDS) {
      if (requireNonNull(command.getAnnotation(Command.class)).name().equals(typed)) {
        line.addSubcommand(command);
        return;
      }
    }
    COMMANDS.forEach(line::addSubcommand);
  }

  private static int wrongUsage(ParameterException wrong) {
    String help = "see '" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    String cause = causeOf(wrong);
    if (wrong instanceof UnmatchedArgumentException unmatched) {
      String typed = unmatched.getUnmatched().get(0);
      boolean expectsCommand = !wrong.getCommandLine().getSubcommands().isEmpty();
      String noun = expectsCommand ? "unknown command" : "unexpected argument";
      cause = (unmatched.isUnknownOption() ? "unknown option" : noun) + " '" + typed + "'";
      List<String> similar = unmatched.getSuggestions();
      if (expectsCommand && !similar.isEmpty()) {
        help = "did you mean '" + similar.get(0) + "'? If not, " + help;
      }
    }
    Terminal.error(cause.contains("; ") ? cause : cause + "; " + help);
    return ExitCode.USAGE;
  }

  /** A converter's own sentence follows the option's name, without picocli's preamble. */
  private static String causeOf(ParameterException wrong) {
    ArgSpec argument = wrong.getArgSpec();
    Throwable cause = wrong.getCause();
    if (argument != null
        && (cause instanceof BadInputException || cause instanceof TypeConversionException)) {
      String name =
          argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
      return name + ": " + cause.getMessage();
    }
    return String.valueOf(wrong.getMessage());
  }

  /** People try {@code help run} as often as {@code run --help}. */
  private static String[] withHelpAsOption(String[] words) {
    if (words.length == 0 || !words[0].equals("help")) {
      return words;
    }
    // Any further word would be taken by run as a command to start.
    int names = words.length > 1 && words[1].equals("heap") ? 2 : 1;
    return Stream.concat(Stream.of(words).skip(1).limit(names), Stream.of("--help"))
        .toArray(String[]::new);
  }

  private static int failed(Exception failure) {
    Terminal.error(
        failure instanceof BadInputException
            ? String.valueOf(failure.getMessage())
            : "internal error (" + failure + "); please report it");
    return FAILURE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {Main.version()};
    }
  }
}
