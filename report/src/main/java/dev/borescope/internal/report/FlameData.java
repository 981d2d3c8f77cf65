package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.report.Summary.HotThread;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * Encodes the whole call tree for the page, where {@code profile.js} decodes it. Nothing is pruned,
 * so a search or a thread filter is exact. The tree is unsigned varints, deflated:
 *
 * <pre>
 * node  rise method kinds [thousandths...]   in the order of {@link CallTree}, numbered from one
 * row   node thread nanos                    after all nodes
 * </pre>
 *
 * A node's depth is the previous node's plus one, less {@code rise}. Bit n of {@code kinds} says
 * that it ran as the kind with code n. If several bits are set, each kind's share follows.
 */
final class FlameData {
  private static final int MAX_VARINT_LENGTH = 10;
  private static final FrameKind[] KINDS = FrameKind.values();

  private final Profile profile;
  private final int[] nodeOfStack;
  private final long[] nanosByKind = new long[KINDS.length];
  private byte[] bytes = new byte[1 << 16];
  private int length;
  private int nodeCount;
  private int previousDepth = -1;

  private FlameData(Profile profile) {
    this.profile = profile;
    this.nodeOfStack = new int[profile.stacks().size()];
  }

  static String json(Profile profile, Summarizer summarizer) {
    List<HotThread> threads = summarizer.hotThreads();
    FlameData data = new FlameData(profile);
    Map<String, Integer> threadNumbers = new HashMap<>();
    threads.forEach(thread -> threadNumbers.put(thread.name(), threadNumbers.size()));
    summarizer.tree().walk(data::putNode);
    data.putRows(threadNumbers);
    return Json.object(
        json -> {
          writeKinds(json);
          writeMethods(summarizer.methods(), json);
          writeFilters(threads, threadNumbers, json);
          json.writeNumberField("nodeCount", data.nodeCount);
          json.writeNumberField("rowCount", profile.rowCount());
          json.writeBinaryField("tree", data.deflated());
        });
  }

  private void putNode(CallTree.Node node) {
    nodeCount++;
    put(previousDepth + 1L - node.depth());
    previousDepth = node.depth();
    put(node.method());
    int kinds = 0;
    for (int index = 0; index < node.stackCount(); index++) {
      nodeOfStack[node.stack(index)] = nodeCount;
      kinds |= 1 << node.kind(index).code();
    }
    put(kinds);
    if (Integer.bitCount(kinds) > 1) {
      putKindShares(node);
    }
  }

  private void putKindShares(CallTree.Node node) {
    Arrays.fill(nanosByKind, 0);
    long total = 0;
    for (int index = 0; index < node.stackCount(); index++) {
      nanosByKind[node.kind(index).code()] += node.nanos(index);
      total += node.nanos(index);
    }
    for (long nanos : nanosByKind) {
      if (nanos > 0) {
        put(Math.round(1000.0 * nanos / total));
      }
    }
  }

  private void putRows(Map<String, Integer> threadNumbers) {
    for (int row = 0; row < profile.rowCount(); row++) {
      put(nodeOfStack[profile.stack(row)]);
      put(threadNumbers.getOrDefault(profile.thread(row), 0));
      put(profile.nanos(row));
    }
  }

  private void put(long value) {
    if (length + MAX_VARINT_LENGTH > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
    long rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      bytes[length++] = (byte) (rest | 0x80);
    }
    bytes[length++] = (byte) rest;
  }

  private byte[] deflated() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, 1 << 16)) {
      out.write(bytes, 0, length);
    } finally {
      deflater.end();
    }
    return packed.toByteArray();
  }

  private static void writeKinds(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("kinds");
    for (int code = 0; code < KINDS.length; code++) {
      json.writeStartObject();
      json.writeStringField("id", Wording.id(FrameKind.of(code)));
      json.writeStringField("label", Wording.label(FrameKind.of(code)));
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeMethods(MethodTable methods, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("methods");
    for (int method = 0; method < methods.size(); method++) {
      MethodTable.Entry entry = methods.get(method);
      json.writeStartObject();
      json.writeStringField("name", Text.printable(entry.name()));
      json.writeStringField("file", Text.printable(entry.file()));
      json.writeBooleanField("isJava", entry.kind().isJava());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  /** The choices of the thread filter: each pool, then each of its threads. */
  private static void writeFilters(
      List<HotThread> threads, Map<String, Integer> threadNumbers, JsonGenerator json)
      throws IOException {
    long total = threads.stream().mapToLong(HotThread::nanos).sum();
    json.writeArrayFieldStart("filters");
    for (ThreadPools.Pool pool : ThreadPools.of(threads)) {
      List<ThreadPools.Pool> choices = new ArrayList<>(List.of(pool));
      if (pool.threads().size() > 1) {
        pool.threads().forEach(one -> choices.add(new ThreadPools.Pool(one.name(), List.of(one))));
      }
      for (ThreadPools.Pool choice : choices) {
        json.writeStartObject();
        json.writeStringField(
            "label", Text.printable(choice.label()) + ": " + Text.percent(choice.nanos(), total));
        json.writeBooleanField("inPool", choice.threads().size() < pool.threads().size());
        json.writeArrayFieldStart("threads");
        for (HotThread thread : choice.threads()) {
          json.writeNumber(threadNumbers.getOrDefault(thread.name(), 0));
        }
        json.writeEndArray();
        json.writeEndObject();
      }
    }
    json.writeEndArray();
  }
}
