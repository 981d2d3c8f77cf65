package dev.borescope.benchmarks.parsers;

import dev.borescope.benchmarks.Processes;
import dev.borescope.internal.codecs.trc.Arguments;
import dev.borescope.internal.codecs.trc.Tracepoint;
import dev.borescope.internal.codecs.trc.TracepointType;
import dev.borescope.internal.codecs.trc.TrcHeader;
import dev.borescope.internal.codecs.trc.TrcWriter;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** Traces, catalogues and trace options, whose every part grows with the scale. */
final class TraceInputs {
  private static final int THREADS = 20;
  private static final int METHODS = 200;
  private static final int CALLS = 25_000;
  private static final int BOX_MEGABYTES = 4;
  private static final int COMPONENTS = 50;
  private static final int TRACEPOINTS_EACH = 400;
  private static final int PATTERNS = 200;
  private static final Tracepoint ENTRY =
      Tracepoint.of("mt", 3, TracepointType.ENTRY, 5, "%.*s.%.*s%.*s bytecode static method");
  private static final Tracepoint EXIT =
      Tracepoint.of("mt", 9, TracepointType.EXIT, 5, "%.*s.%.*s%.*s bytecode static method");

  private TraceInputs() {}

  /** Makes more calls than a box of that many megabytes holds. */
  public static final class Calls {
    private Calls() {}

    public static void main(String[] megabytes) {
      long sum = 0;
      for (int call = 30_000 * Integer.parseInt(megabytes[0]); call > 0; call--) {
        sum = add(sum, call);
      }
      System.out.println(sum);
    }

    private static long add(long sum, int more) {
      return sum + more;
    }
  }

  static void recordBox(Path file, int scale) {
    String size = Integer.toString(scale * BOX_MEGABYTES);
    String agent =
        Project.agent(
            "trace=maximal=mt,methods={*$Calls.add()},blackbox=" + size + "m,output=" + file);
    Processes.run(Fork.java(Jdk.current(), Project.ROOT, List.of(agent), Calls.class, size));
  }

  static void writeTrc(Path file, int scale) throws IOException {
    TrcHeader header =
        TrcHeader.of(0, "benchmark", List.of(), List.of(), TrcHeader.DEFAULT_RECORD_SIZE);
    Random random = new Random(1);
    Arguments name = new Arguments();
    try (TrcWriter out = TrcWriter.toFile(file.toString(), header, TrcWriter.NO_LIMIT, 1)) {
      for (long call = 0; call < (long) scale * CALLS; call++) {
        int thread = 1 + random.nextInt(scale * THREADS);
        out.selectThread(thread, "worker-" + thread);
        name.clear().text("shop/Cart").text("take" + random.nextInt(scale * METHODS)).text("(I)J");
        out.write(ENTRY, 1000 * call, name);
        out.write(EXIT, 1000 * call + 500, name);
      }
    }
  }

  static String catalogue(int scale) {
    StringBuilder text = new StringBuilder("5.1\n");
    for (int component = 0; component < scale * COMPONENTS; component++) {
      for (int number = 0; number < TRACEPOINTS_EACH; number++) {
        text.append("part" + component + "." + number + " 2 1 3 N Trc_Part_step" + number);
        text.append(" \" >step" + number + " thread=%p name=%.*s flags=%x\"\n");
      }
    }
    return text.toString();
  }

  static String options(int scale) {
    StringJoiner text = new StringJoiner(",");
    for (int each = 0; each < scale * PATTERNS; each++) {
      text.add("maximal=part" + each).add("methods={com/shop/Part" + each + ".*()}");
      text.add("trigger=method{com/shop/Part" + each + ".pay,jstacktrace}");
    }
    return text.toString();
  }
}
