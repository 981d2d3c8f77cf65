package dev.borescope.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.cli.launch.ChildEnvironment;
import dev.borescope.internal.cli.launch.ChildProcess;
import dev.borescope.internal.options.values.RawPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * In the C locale a JVM loses each byte beyond ASCII in its arguments and in file names. The
 * launcher avoids that locale. Without the launcher, and if it matters, the command runs itself
 * again as the launcher would have.
 */
final class Relaunch {
  /** Those that hold paths which a command uses or passes on. */
  private static final List<String> VARIABLES =
      List.of("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_STATE_HOME", "JAVA_TOOL_OPTIONS");

  private Relaunch() {}

  /** Returns the exit code if the command has run in another JVM. */
  static OptionalInt ifNeeded() throws InterruptedException {
    if (System.getProperty("borescope.command") != null
        || !List.of("ANSI_X3.4-1968", "US-ASCII")
            .contains(System.getProperty("sun.jnu.encoding", ""))) {
      return OptionalInt.empty();
    }
    String commandLine;
    try {
      commandLine = Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1);
      StringBuilder used =
          new StringBuilder(commandLine)
              .append(RawPaths.nameOf(Files.readSymbolicLink(Path.of("/proc/self/cwd"))));
      for (String name : VARIABLES) {
        used.append(System.getenv(name));
      }
      if (RawPaths.isAscii(used.toString())) {
        return OptionalInt.empty();
      }
    } catch (IOException noProc) {
      return OptionalInt.empty();
    }
    try (ChildProcess child = new ChildProcess(new ProcessBuilder(shellFor(commandLine)))) {
      return OptionalInt.of(child.run());
    }
  }

  /** Only ASCII can be passed to a process from here, so a shell puts the other bytes back. */
  private static List<String> shellFor(String commandLine) {
    List<String> words = List.of(commandLine.split("\0", -1));
    StringBuilder script = new StringBuilder(ChildEnvironment.hidingScript());
    script.append("export LC_ALL=C.UTF-8; exec \"$0\" -Dborescope.command=borescope");
    for (String word : words.subList(1, words.size() - 1)) {
      script.append(" '");
      for (int at = 0; at < word.length(); at++) {
        char next = word.charAt(at);
        if (next == '\'') {
          script.append("'\\''");
        } else if (next < 0x80) {
          script.append(next);
        } else {
          script.append("'$(printf '\\").append(Integer.toOctalString(next)).append("')'");
        }
      }
      script.append('\'');
    }
    return List.of(
        "/bin/sh", "-c", script.toString(), System.getProperty("java.home") + "/bin/java");
  }
}
