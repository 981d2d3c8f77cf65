package dev.borescope.tests.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Loopback;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own profiling, with its default parameters, on today's JDK. */
class HadoopTest {
  private static final int MAPPERS = 3;
  private static final int WORDS = 1000;
  private static final int REPEATS = 50;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void everyTasksProfileOpensAndTheyMerge() throws IOException {
    borescope("lib", "lib");
    runJob();

    List<String> counts = new ArrayList<>();
    for (Path part : named("out", "part-r-\\d+")) {
      counts.addAll(Files.readAllLines(part));
    }
    assertThat(counts).hasSize(WORDS).allMatch(line -> line.endsWith("\t" + MAPPERS * REPEATS));

    List<Path> profiles = named("", "profile\\.out");
    assertThat(profiles).hasSize(MAPPERS + WordCount.REDUCERS);
    long samples = 0;
    long bytes = 0;
    List<String> merge = new ArrayList<>(List.of("report"));
    for (Path profile : profiles) {
      assertThat(profile).content().startsWith("JAVA PROFILE");
      assertThat(profile.resolveSibling("stdout")).isEmptyFile();
      String cpu = borescope("report", "--json", profile.toString());
      assertThat(cpu).contains("\"kind\":\"cpu\"", "\"complete\":true", "org.apache.hadoop.");
      assertThat(number(cpu, "samples")).isPositive();
      samples += number(cpu, "samples");
      bytes += number(borescope("report", "--json", "--kind=alloc", profile.toString()), "bytes");
      merge.add(profile.toString());
    }

    System.out.println(borescope(merge.toArray(String[]::new)));
    merge.add("--json");
    assertThat(number(borescope(merge.toArray(String[]::new)), "samples")).isEqualTo(samples);
    merge.add("--kind=alloc");
    String allocation = borescope(merge.toArray(String[]::new));
    assertThat(number(allocation, "bytes")).isEqualTo(bytes);
    assertThat(allocation).contains("TokenCounterMapper.map");
  }

  private void runJob() throws IOException {
    List<String> words =
        IntStream.range(0, WORDS * REPEATS).mapToObj(i -> "w" + i % WORDS).toList();
    Path input = Files.createDirectory(folder.resolve("in"));
    for (int mapper = 0; mapper < MAPPERS; mapper++) {
      Files.write(input.resolve("words" + mapper), words);
    }
    String jdk = System.getProperty("java.home");
    List<String> command =
        Loopback.around(
            jdk + "/bin/java",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")),
            "-Dhadoop.tmp.dir=" + folder.resolve("tmp"),
            "-cp",
            System.getProperty("java.class.path"),
            WordCount.class.getName(),
            folder.resolve("lib").toString());
    ProcessBuilder cluster = Fork.command(folder, command);
    cluster.environment().put("JAVA_HOME", jdk);
    try (Fork fork = new Fork(cluster)) {
      Fork.Result result = fork.await(Duration.ofMinutes(10));
      assertThat(result.exitCode())
          .as("%s%s%nLogs: %s", result.out(), result.err(), folder)
          .isZero();
    }
  }

  private List<Path> named(String under, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve(under))) {
      return files.filter(file -> file.getFileName().toString().matches(pattern)).toList();
    }
  }

  private String borescope(String... arguments) {
    List<String> command = new ArrayList<>(List.of(Project.LAUNCHER.toString()));
    command.addAll(List.of(arguments));
    Fork.Result result = Fork.run(Fork.command(folder, command));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }

  /** The first field of this name, which is the summary's own. */
  private static long number(String json, String field) {
    Matcher value = Pattern.compile("\"" + field + "\":(\\d+)").matcher(json);
    assertThat(value.find()).as(field).isTrue();
    return Long.parseLong(value.group(1));
  }
}
