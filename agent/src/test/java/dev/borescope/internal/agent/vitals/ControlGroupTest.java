package dev.borescope.internal.agent.vitals;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Gauge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlGroupTest {
  @TempDir Path root;

  @Test
  void inVersionTwoAPodsTighterLimitCounts() throws IOException {
    write("pod/cpu.max", "50000 100000\n");
    write("pod/cpu.stat", "usage_usec 1\nnr_periods 40\nnr_throttled 30\nthrottled_usec 7\n");
    write("pod/memory.max", "max\n");
    write("pod/box/cpu.max", "max 100000\n");
    write("pod/box/memory.max", "1048576\n");

    assertThat(readingsOf("0::/pod/box\n")).containsExactly(1_048_576L, 500L, 40L, 30L, 7000L);
  }

  @Test
  void inVersionOneAContainersFolderIsMountedAsTheRoot() throws IOException {
    write("cpu,cpuacct/cpu.cfs_quota_us", "250000\n");
    write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write("cpu,cpuacct/cpu.stat", "nr_periods 4\nnr_throttled 3\nthrottled_time 9\n");
    write("memory/memory.limit_in_bytes", "2048\n");

    assertThat(readingsOf("4:memory:/docker/ab\n3:cpu,cpuacct:/docker/ab\n0::/\n"))
        .containsExactly(2048L, 2500L, 4L, 3L, 9L);
  }

  @Test
  void noLimitIsNoReading() throws IOException {
    write("cpu/cpu.cfs_quota_us", "-1\n");
    write("cpu/cpu.cfs_period_us", "100000\n");
    write("memory/memory.limit_in_bytes", "9223372036854771712\n");

    assertThat(readingsOf("4:memory:/\n1:cpu:/\n")).allMatch(reading -> reading < 0);
  }

  private List<Long> readingsOf(String memberships) {
    ControlGroup group = new ControlGroup(memberships, root.toString());
    Map<Gauge, Long> readings = new EnumMap<>(Gauge.class);
    group.readCpu(readings);
    readings.put(Gauge.MEMORY_LIMIT, group.memoryLimit());
    return Stream.of(
            Gauge.MEMORY_LIMIT,
            Gauge.CPU_LIMIT,
            Gauge.PERIODS,
            Gauge.THROTTLED_PERIODS,
            Gauge.THROTTLED)
        .map(readings::get)
        .toList();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }
}
