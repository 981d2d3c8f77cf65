package dev.borescope.benchmarks.incidents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cgroup for one command, below this process's own. Making one usually takes root. */
final class CpuQuota implements AutoCloseable {
  private static final int PERIOD_MICROS = 100_000;

  /** The process's line for the CPU controller of version 1, or its only line in version 2. */
  private static final Pattern OWN =
      Pattern.compile("^\\d+:(|(?:\\w+,)*cpu(?:,\\w+)*):(.*)$", Pattern.MULTILINE);

  private final @Nullable Path group;

  private CpuQuota(@Nullable Path group) {
    this.group = group;
  }

  /** In percent of one core. With 0 there is no cgroup. */
  static CpuQuota of(int percent) throws Trial.Unsupported {
    try {
      return new CpuQuota(percent == 0 ? null : create(PERIOD_MICROS / 100 * percent));
    } catch (IOException e) {
      throw new Trial.Unsupported("cannot make a cgroup with a CPU quota: " + e);
    }
  }

  /** The same command, in the cgroup from its start. */
  List<String> around(List<String> command) {
    if (group == null) {
      return command;
    }
    List<String> wrapped =
        new ArrayList<>(
            List.of("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", group.toString()));
    wrapped.addAll(command);
    return wrapped;
  }

  /** A killed process takes a moment to leave. */
  @Override
  public void close() throws IOException {
    if (group == null) {
      return;
    }
    for (int wait = 0;
        wait < 100 && !Files.readString(group.resolve("cgroup.procs")).isBlank();
        wait++) {
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    Files.delete(group);
  }

  private static Path create(int quotaMicros) throws IOException {
    Matcher own = OWN.matcher(Files.readString(Path.of("/proc/self/cgroup")));
    if (!own.find()) {
      throw new IOException("this process has no CPU controller");
    }
    boolean unified = own.group(1).isEmpty();
    Path group =
        Files.createDirectory(
            Path.of(
                "/sys/fs/cgroup",
                own.group(1),
                own.group(2),
                "incident-" + ProcessHandle.current().pid()));
    try {
      Files.writeString(group.resolve(unified ? "cpu.max" : "cpu.cfs_quota_us"), "" + quotaMicros);
      return group;
    } catch (IOException e) {
      Files.delete(group);
      throw e;
    }
  }
}
