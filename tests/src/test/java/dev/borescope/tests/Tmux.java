package dev.borescope.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A real terminal with a shell in it, on a tmux server of its own. */
public final class Tmux implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration PERIOD = Duration.ofMillis(15);

  private final Path directory;

  public Tmux(Path directory, int columns, int rows) {
    this.directory = directory;
    run("new-session", "-d", "-x", "" + columns, "-y", "" + rows, "PS1='ready> ' exec bash --norc");
    await("ready>");
  }

  /** Takes tmux's names of keys, such as Enter and C-c; any other word is typed as it is. */
  public Tmux press(String... keys) {
    List<String> command = new ArrayList<>(List.of("send-keys", "--"));
    command.addAll(List.of(keys));
    run(command.toArray(String[]::new));
    return this;
  }

  /** Waits until the screen shows all of these, and returns it. */
  public String await(String... texts) {
    return await(screen -> List.of(texts).stream().allMatch(screen::contains));
  }

  public String await(Predicate<String> condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      String screen = run("capture-pane", "-p");
      if (condition.test(screen)) {
        return screen;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("the screen stayed at:\n" + screen);
      }
      LockSupport.parkNanos(PERIOD.toNanos());
    }
  }

  public void resize(int columns, int rows) {
    run("resize-window", "-x", "" + columns, "-y", "" + rows);
  }

  /** Expands one of tmux's formats, such as {@code #{alternate_on}}. */
  public String state(String format) {
    return run("display-message", "-p", format).strip();
  }

  @Override
  public void close() {
    run("kill-server");
  }

  private String run(String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("tmux", "-u", "-S", "tmux.socket", "-f", "/dev/null"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = Fork.command(directory, command);
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("HISTFILE", "/dev/null");
    builder.environment().put("SHELL", "/bin/sh");
    Fork.Result result = Fork.run(builder);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }
}
