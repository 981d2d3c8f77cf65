package dev.borescope.benchmarks.traceformat;

import dev.borescope.benchmarks.Processes;
import dev.borescope.internal.codecs.trc.Arguments;
import dev.borescope.internal.codecs.trc.Catalogues;
import dev.borescope.internal.codecs.trc.Tracepoint;
import dev.borescope.internal.codecs.trc.TracepointType;
import dev.borescope.internal.codecs.trc.TrcHeader;
import dev.borescope.internal.codecs.trc.TrcWriter;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/**
 * Times the whole {@code traceformat} command on method traces of 50 and 500 MB. Any arguments are
 * the command of OpenJ9's own formatter, which is then timed on the smaller, and its text compared.
 */
public final class Main {
  private static final int THREADS = 4;
  private static final int RUNS = 5;
  private static final Tracepoint ENTRY =
      Tracepoint.of("mt", 0, TracepointType.ENTRY, 5, "%.*s.%.*s%.*s bytecode method, this = %p");
  private static final Tracepoint EXIT =
      Tracepoint.of("mt", 6, TracepointType.EXIT, 5, "%.*s.%.*s%.*s bytecode method");
  private static final Tracepoint VALUES =
      Tracepoint.of("mt", 19, TracepointType.EVENT, 5, "method arguments: (%s)");
  private static final Tracepoint RESULT =
      Tracepoint.of("mt", 28, TracepointType.EVENT, 5, "return value: %s");

  private record Run(double seconds, long peakKilobytes) {}

  private Main() {}

  public static void main(String[] peer) throws Exception {
    Path folder = Files.createTempDirectory("traceformat");
    Path trace = folder.resolve("in.trc");
    Path ours = folder.resolve("ours.txt");
    Path theirs = folder.resolve("theirs.txt");
    List<String> borescope = List.of(Project.LAUNCHER.toString(), "traceformat");
    try {
      Fork.run(Fork.command(folder, List.of(Project.LAUNCHER.toString(), "--version")));
      long events = write(trace, 50_000_000);
      print("Borescope, 50 MB", events, median(borescope, trace, ours, RUNS));
      if (peer.length > 0) {
        print("OpenJ9, 50 MB", events, median(List.of(peer), trace, theirs, 1));
        System.out.println(Files.mismatch(ours, theirs) < 0 ? "Same text." : "THE TEXTS DIFFER.");
      }
      events = write(trace, 500_000_000);
      print("Borescope, 500 MB", events, median(borescope, trace, ours, 1));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  /** Threads take turns at random, a few calls at a time. Returns the number of tracepoints. */
  private static long write(Path trace, long bytes) throws IOException {
    TrcHeader header =
        TrcHeader.of(
            1_700_000_000_000L, "benchmark", List.of(), List.of(), TrcHeader.DEFAULT_RECORD_SIZE);
    Random random = new Random(6);
    Arguments values = new Arguments();
    long events = 0;
    try (TrcWriter out = TrcWriter.toFile(trace.toString(), header, TrcWriter.NO_LIMIT, 1)) {
      for (long nanos = 0; events % 4096 != 0 || Files.size(trace) < bytes; events += 4) {
        int thread = 1 + random.nextInt(THREADS);
        String method = "take" + random.nextInt(100);
        out.selectThread(thread, "worker-" + thread);
        values.clear().text("shop/Cart").text(method).text("(I)J");
        out.write(ENTRY, nanos + 100, values.int64(random.nextInt() & 0xFFFF_FFF8L));
        out.write(VALUES, nanos + 200, values.clear().cString("(int)" + random.nextInt(1000)));
        out.write(EXIT, nanos + 700, values.clear().text("shop/Cart").text(method).text("(I)J"));
        out.write(RESULT, nanos + 800, values.clear().cString("(long)" + random.nextInt(1000)));
        nanos += 1000;
      }
    }
    return events;
  }

  private static Run median(List<String> formatter, Path trace, Path text, int runs)
      throws Exception {
    List<String> command = new ArrayList<>(formatter);
    command.addAll(List.of(trace + "", text + "", "-datfile=" + Catalogues.companionOf(trace)));
    List<Run> all = new ArrayList<>();
    ProcessBuilder builder = Fork.command(Project.ROOT, command);
    for (int run = 0; run < runs; run++) {
      Files.deleteIfExists(text);
      long start = System.nanoTime();
      try (Fork fork = new Fork(builder)) {
        long peak = 0;
        while (!fork.process().waitFor(10, TimeUnit.MILLISECONDS)) {
          peak = Math.max(peak, Processes.kilobytes(fork.process().pid(), "VmHWM"));
        }
        all.add(new Run((System.nanoTime() - start) / 1e9, peak));
        Processes.succeeded(builder, fork.await());
      }
    }
    all.sort(Comparator.comparingDouble(Run::seconds));
    return all.get(runs / 2);
  }

  private static void print(String name, long events, Run run) {
    System.out.printf(
        "%-18s %,11d tracepoints %6.2f s %,11.0f a second %,6d MB resident%n",
        name, events, run.seconds(), events / run.seconds(), run.peakKilobytes() / 1000);
  }
}
