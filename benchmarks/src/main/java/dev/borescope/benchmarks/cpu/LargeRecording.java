package dev.borescope.benchmarks.cpu;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.tests.harness.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Stretches a real recording to sizes that take hours of CPU to record. To get the variety of a
 * long run, it joins the root of one real stack to the tops of others.
 */
final class LargeRecording {
  private static final int THREADS = 50;
  private static final int JOINED_FRAMES = 20;

  private LargeRecording() {}

  /** A million samples in 100,000 stacks. */
  static void writeLong(Samples real, Path file) throws IOException {
    write(real, 1_000_000, 100_000, 1, file);
  }

  /** About 17 MB, in which each sample has a stack of its own. */
  static void writeVaried(Samples real, Path file) throws IOException {
    write(real, 100_000, 100_000, 5, file);
  }

  private static void write(Samples real, int samples, int distinct, int joins, Path file)
      throws IOException {
    Random random = new Random(1);
    List<Samples.Row> rows = real.where(row -> row.root().kind().isJava()).rows();
    StackTree tree = new StackTree();
    int[] stacks = new int[distinct];
    for (int index = 0; index < stacks.length; index++) {
      List<Frame> frames = new ArrayList<>(rows.get(random.nextInt(rows.size())).frames());
      for (int join = 0; join < joins; join++) {
        List<Frame> top = rows.get(random.nextInt(rows.size())).frames();
        frames.remove(frames.size() - 1);
        frames.addAll(top.subList(Math.max(0, top.size() - JOINED_FRAMES), top.size()));
      }
      stacks[index] = tree.add(frames);
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.intervalKey(Kind.CPU), "10000000");
      for (Frame frame : tree.frames()) {
        writer.method(0, frame.method());
        writer.frame(0, frame.line(), frame.kind());
      }
      for (int node = 1; node < tree.size(); node++) {
        writer.stack(tree.parent(node), tree.frameId(node));
      }
      for (int sample = 0; sample < samples; sample++) {
        int stack = stacks[sample < distinct ? sample : random.nextInt(distinct)];
        writer.sample(
            Sample.of(
                Kind.CPU,
                sample * 1_000_000L,
                "worker-" + random.nextInt(THREADS),
                stack,
                "",
                1,
                10_000_000L));
      }
      writer.end();
    }
  }
}
