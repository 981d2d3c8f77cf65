package dev.borescope.benchmarks.cpu;

import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.harness.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** The profilers that are compared, each at 10 ms: how to load one, and how to read its result. */
enum Profiler {
  NONE("no profiler"),
  BORESCOPE("Borescope"),
  ASYNC_PROFILER("async-profiler 4.6"),
  JFR("JFR");

  private static final Path PEER_LIBRARY =
      Project.ROOT.resolve("benchmarks/target/libasyncProfiler.so");

  private final String title;

  /**
   * Samples with one thread and stack.
   *
   * @param frames the frames' names, in one text
   */
  record Stack(String thread, String frames, long count) {}

  Profiler(String title) {
    this.title = title;
  }

  /** The JVM's options for writing a result into its working directory. */
  List<String> options() throws IOException {
    return options("cpu", "event=cpu,threads,collapsed,file=out.collapsed");
  }

  /** The same, given what to ask of Borescope and of async-profiler. */
  List<String> options(String ours, String theirs) throws IOException {
    String agent = Project.agent(ours + ",interval=10ms,output=out.bore");
    return switch (this) {
      case NONE -> List.of();
      case BORESCOPE -> List.of(agent);
      case ASYNC_PROFILER ->
          List.of("-agentpath:" + peerLibrary() + "=start,interval=10ms," + theirs);
      case JFR ->
          List.of(
              "-XX:StartFlightRecording=settings=profile,filename=out.jfr",
              "-XX:FlightRecorderOptions=stackdepth=2048",
              "-Xlog:jfr+startup=off");
    };
  }

  List<Stack> stacks(Path directory) throws IOException {
    List<Stack> stacks = new ArrayList<>();
    switch (this) {
      case NONE -> {}
      case BORESCOPE -> {
        for (Samples.Row row : Samples.read(directory.resolve("out.bore")).rows()) {
          stacks.add(new Stack(row.thread(), row.toString(), row.count()));
        }
      }
      case ASYNC_PROFILER -> {
        for (String line : Files.readAllLines(directory.resolve("out.collapsed"))) {
          String thread = line.substring(1, Math.max(1, line.indexOf(" tid=")));
          long count = Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
          stacks.add(new Stack(thread, line, count));
        }
      }
      case JFR -> {
        for (RecordedEvent event : RecordingFile.readAllEvents(directory.resolve("out.jfr"))) {
          if (event.getEventType().getName().equals("jdk.ExecutionSample")) {
            stacks.add(new Stack(event.getThread("sampledThread").getJavaName(), names(event), 1));
          }
        }
      }
    }
    return stacks;
  }

  @Override
  public String toString() {
    return title;
  }

  private static String names(RecordedEvent event) {
    return event.getStackTrace().getFrames().stream()
        .map(frame -> frame.getMethod().getType().getName() + '.' + frame.getMethod().getName())
        .collect(Collectors.joining(";"));
  }

  private static Path peerLibrary() throws IOException {
    return Files.exists(PEER_LIBRARY)
        ? PEER_LIBRARY
        : Tools.asyncProfiler(PEER_LIBRARY.resolveSibling(""));
  }
}
