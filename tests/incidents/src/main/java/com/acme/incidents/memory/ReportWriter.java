package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.List;
import java.util.stream.IntStream;

/** A worker asks for a full collection after each report, over a large index. */
@Answer(causes = Cause.EXPLICIT_GC, names = "ReportWriter.releaseResources")
@Scenario(launched = true)
public final class ReportWriter {
  private static final List<String> INDEX =
      IntStream.range(0, 600_000).mapToObj(Integer::toHexString).toList();

  private static void write() {
    Program.use(INDEX.get(Program.random(INDEX.size())));
    releaseResources();
  }

  private static void releaseResources() {
    System.gc();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("reports", 1, 200, ReportWriter::write);
    Threads.loop("visitor", 6, 10, Catalogue::browse);
    Program.run();
  }
}
