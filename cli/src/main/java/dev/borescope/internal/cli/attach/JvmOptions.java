package dev.borescope.internal.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.formats.text.JavaCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options that a JVM was given: on its command line, in variables, and in the files they name.
 */
final class JvmOptions {
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final String OPTIONS_FILE = "-XX:VMOptionsFile=";
  private static final String FLAGS_FILE = "-XX:Flags=";

  /** A comment, or a word with its quoted parts. */
  private static final Pattern WORD =
      Pattern.compile("#[^\\n]*+|((?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++)");

  private final Target target;

  private JvmOptions(Target target) {
    this.target = target;
  }

  /**
   * In the order in which HotSpot applies them, so the last of a kind holds.
   *
   * @throws IOException with the name of a file that cannot be read
   */
  static List<String> of(Target target) throws IOException {
    return new JvmOptions(target).all();
  }

  private List<String> all() throws IOException {
    List<String> given = variable("JAVA_TOOL_OPTIONS");
    given.addAll(ofLauncher());
    given.addAll(variable("_JAVA_OPTIONS"));
    List<String> options = new ArrayList<>();
    for (String option : given) {
      options.addAll(
          option.startsWith(OPTIONS_FILE)
              ? file(option.substring(OPTIONS_FILE.length()))
              : List.of(option));
    }
    String flags = "";
    for (String option : options) {
      flags = option.startsWith(FLAGS_FILE) ? option.substring(FLAGS_FILE.length()) : flags;
    }
    if (!flags.isEmpty()) {
      options.addAll(0, file(flags).stream().map("-XX:"::concat).toList());
    }
    return options;
  }

  /** What follows the program's name is the program's, unless another launcher passes it on. */
  private List<String> ofLauncher() throws IOException {
    List<String> arguments = target.arguments();
    if (arguments.isEmpty() || !("/" + arguments.get(0)).endsWith("/java")) {
      return arguments.stream().map(argument -> argument.replaceFirst("^-J", "")).toList();
    }
    Deque<String> words = new ArrayDeque<>(variable("JDK_JAVA_OPTIONS"));
    words.addAll(arguments.subList(1, arguments.size()));
    List<String> options = new ArrayList<>();
    // An argument file cannot name another.
    int fromFile = 0;
    boolean isValue = false;
    for (String word; (word = words.poll()) != null; ) {
      if (fromFile-- <= 0 && word.startsWith("@") && !word.startsWith("@@")) {
        List<String> content = file(word.substring(1));
        for (fromFile = 0; fromFile < content.size(); fromFile++) {
          words.push(content.get(content.size() - 1 - fromFile));
        }
      } else if (!isValue && (!word.startsWith("-") || word.startsWith("--module="))) {
        break;
      } else {
        options.add(word);
        isValue = !isValue && JavaCommand.OPTIONS_WITH_A_VALUE.contains(word);
      }
    }
    return options;
  }

  private List<String> variable(String name) {
    return words(
        target.environment().stream()
            .filter(entry -> entry.startsWith(name + "="))
            .findFirst()
            .map(entry -> entry.substring(name.length() + 1))
            .orElse(""));
  }

  /** Links are followed, which is safe since nothing that is read here is shown. */
  private List<String> file(String name) throws IOException {
    try {
      Path path = Path.of(target.entry(name.startsWith("/") ? "root" : "cwd").toString(), name);
      if (Files.isRegularFile(path)) {
        try (InputStream in = Files.newInputStream(path)) {
          return words(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8));
        }
      }
    } catch (IOException | InvalidPathException e) {
      throw new IOException(name, e);
    }
    throw new IOException(name);
  }

  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      if (word.group(1) != null) {
        words.add(word.group(1).replaceAll("[\"']", ""));
      }
    }
    return words;
  }
}
