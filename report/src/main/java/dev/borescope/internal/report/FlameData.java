package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.report.Summary.HotThread;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * Encodes the whole call tree for the page, where {@code profile.js} decodes it. Nothing is pruned,
 * so a search or a thread filter is exact. The tree is unsigned varints, deflated:
 *
 * <pre>
 * node  rise method kinds [thousandths...]   in the order of {@link CallTree}, numbered from one
 * row   node group value                     after all nodes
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
  private final long[] valueByKind = new long[KINDS.length];
  private byte[] bytes = new byte[1 << 16];
  private int length;
  private int nodeCount;
  private int previousDepth = -1;

  private FlameData(Profile profile) {
    this.profile = profile;
    this.nodeOfStack = new int[profile.stacks().size()];
  }

  static String json(Profile profile, Summarizer summarizer) {
    return json(profile, summarizer, json -> {});
  }

  static String json(Profile profile, Summarizer summarizer, Json.Fields more) {
    List<HotThread> threads = summarizer.hotThreads();
    FlameData data = new FlameData(profile);
    summarizer.tree().walk(data::putNode);
    data.putRows();
    return Json.object(
        json -> {
          more.write(json);
          writeKinds(json);
          writeMethods(summarizer.methods(), json);
          json.writeStringField("unit", profile.kind().unit().name());
          json.writeStringField("width", Terms.of(profile.kind()).width());
          json.writeStringField("labelsTitle", Terms.of(profile.kind()).labelsTitle());
          data.writeThreadFilters(threads, json);
          data.writeLabelFilters(summarizer.labels(), json);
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
    Arrays.fill(valueByKind, 0);
    long total = 0;
    for (int index = 0; index < node.stackCount(); index++) {
      valueByKind[node.kind(index).code()] += node.value(index);
      total += node.value(index);
    }
    for (long value : valueByKind) {
      if (value > 0) {
        put(Math.round(1000.0 * value / total));
      }
    }
  }

  private void putRows() {
    for (int row = 0; row < profile.rowCount(); row++) {
      put(nodeOfStack[profile.stack(row)]);
      put(profile.group(row));
      put(profile.value(row));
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
  private void writeThreadFilters(List<HotThread> threads, JsonGenerator json) throws IOException {
    long total = threads.stream().mapToLong(HotThread::value).sum();
    Map<String, List<Integer>> groups = groupsBy(Profile.Group::thread);
    json.writeArrayFieldStart("threadFilters");
    for (ThreadPools.Pool pool : ThreadPools.of(threads)) {
      List<ThreadPools.Pool> choices = new ArrayList<>(List.of(pool));
      if (pool.threads().size() > 1) {
        pool.threads().forEach(one -> choices.add(new ThreadPools.Pool(one.name(), List.of(one))));
      }
      for (ThreadPools.Pool choice : choices) {
        String indent = choice.threads().size() < pool.threads().size() ? "\u2003" : "";
        List<Integer> chosen = new ArrayList<>();
        choice.threads().forEach(one -> chosen.addAll(groups.getOrDefault(one.name(), List.of())));
        writeFilter(indent + choice.label(), Text.percent(choice.value(), total), chosen, json);
      }
    }
    json.writeEndArray();
  }

  private void writeLabelFilters(List<Summary.Label> labels, JsonGenerator json)
      throws IOException {
    long total = labels.stream().mapToLong(Summary.Label::value).sum();
    Map<String, List<Integer>> groups = groupsBy(Profile.Group::label);
    json.writeArrayFieldStart("labelFilters");
    for (Summary.Label label : labels) {
      List<Integer> chosen = groups.getOrDefault(label.name(), List.of());
      writeFilter(label.name(), Text.percent(label.value(), total), chosen, json);
    }
    json.writeEndArray();
  }

  private Map<String, List<Integer>> groupsBy(Function<Profile.Group, String> part) {
    List<Profile.Group> groups = profile.groups();
    return IntStream.range(0, groups.size())
        .boxed()
        .collect(Collectors.groupingBy(group -> part.apply(groups.get(group))));
  }

  private static void writeFilter(
      String name, String share, List<Integer> groups, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("label", Text.printable(name) + ": " + share);
    json.writeArrayFieldStart("groups");
    for (int group : groups) {
      json.writeNumber(group);
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
