package dev.borescope.internal.agent.vitals;

import dev.borescope.internal.model.Gauge;
import java.io.File;
import java.util.List;
import java.util.Map;

/** The limits of the process's container, under either version of control groups. */
final class ControlGroup {

  /** The folders whose limits are the tightest, or empty. A pod's may be above a container's. */
  private String cpu = "";

  private String memory = "";

  /**
   * @param memberships as in {@code /proc/self/cgroup}
   * @param root where the groups are mounted
   */
  ControlGroup(String memberships, String root) {

    for (String line : memberships.split("\n", 0)) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3) {
        List<String> controllers = List.of(fields[1].split(",", 0));
        if (fields[1].isEmpty() || controllers.contains("cpu") || controllers.contains("memory")) {
          search(root + '/' + fields[1], fields[2]);
        }
      }
    }
  }

  /** In a container the group's own folder may be mounted in place of an ancestor. */
  private void search(String mount, String path) {
    for (int end = path.length(); end >= 0; end = path.lastIndexOf('/', end - 1)) {
      String folder = mount + path.substring(0, end);
      cpu = isTighter(milliCpusOf(folder), milliCpusOf(cpu)) ? folder : cpu;
      memory = isTighter(bytesOf(folder), bytesOf(memory)) ? folder : memory;
    }
  }

  private static boolean isTighter(long limit, long known) {
    return limit > 0 && (known <= 0 || limit < known);
  }

  /** Negative for none. */
  long memoryLimit() {
    return bytesOf(memory);
  }

  /** Adds the quota and what it has done, if there is one. */
  void readCpu(Map<Gauge, Long> readings) {
    String stat = read(cpu, "cpu.stat");
    long micros = Figures.after(stat, "throttled_usec");
    readings.put(Gauge.CPU_LIMIT, milliCpusOf(cpu));
    readings.put(Gauge.PERIODS, Figures.after(stat, "nr_periods"));
    readings.put(Gauge.THROTTLED_PERIODS, Figures.after(stat, "nr_throttled"));
    readings.put(
        Gauge.THROTTLED, micros >= 0 ? 1000 * micros : Figures.after(stat, "throttled_time"));
  }

  private static long milliCpusOf(String folder) {
    String both =
        read(folder, "cpu.max")
            + read(folder, "cpu.cfs_quota_us").strip()
            + ' '
            + read(folder, "cpu.cfs_period_us");
    long quota = Figures.after(both, "");
    long period = Figures.after(both, " ");
    return quota > 0 && period > 0 ? 1000 * quota / period : Figures.ABSENT;
  }

  private static long bytesOf(String folder) {
    return Figures.after(read(folder, "memory.max") + read(folder, "memory.limit_in_bytes"), "");
  }

  /** It asks first, since an exception would be in the application's logs of them. */
  private static String read(String folder, String name) {
    String path = folder + '/' + name;
    return !folder.isEmpty() && new File(path).canRead() ? Figures.read(path) : "";
  }
}
