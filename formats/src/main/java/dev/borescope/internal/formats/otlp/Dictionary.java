package dev.borescope.internal.formats.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.borescope.internal.formats.proto.Message;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The tables that a message's profiles share. An entry is known by its bytes, so none is there
 * twice, and each table begins with one that stands for nothing.
 */
final class Dictionary {
  private final Map<Integer, Map<ByteString, Integer>> tables = new TreeMap<>();
  private final Map<Frame, Integer> locations = new HashMap<>();
  private final Map<List<Label>, Integer> attributes = new HashMap<>();

  Dictionary() throws IOException {
    for (int table :
        List.of(
            Otlp.MAPPINGS,
            Otlp.LOCATIONS,
            Otlp.FUNCTIONS,
            Otlp.STRINGS,
            Otlp.ATTRIBUTES,
            Otlp.STACKS)) {
      add(table, ByteString.EMPTY);
    }
    link(new Span(0, 0, 0));
  }

  int string(String text) {
    return add(Otlp.STRINGS, ByteString.copyFrom(text, UTF_8));
  }

  int link(Span span) throws IOException {
    return add(
        Otlp.LINKS,
        new Message()
            .bytes(Otlp.LINK_TRACE, HexFormat.of().parseHex(span.traceText()))
            .bytes(Otlp.LINK_SPAN, HexFormat.of().parseHex(span.spanText())));
  }

  int stack(StackTree stacks, int stack) throws IOException {
    LongStream.Builder leafFirst = LongStream.builder();
    for (int node = stack; node != StackTree.ROOT; node = stacks.parent(node)) {
      leafFirst.add(location(stacks.leaf(node)));
    }
    return stack == StackTree.ROOT
        ? 0
        : add(
            Otlp.STACKS, new Message().numbers(Otlp.STACK_LOCATIONS, leafFirst.build().toArray()));
  }

  /** The labels have one key. A key may stand only once, so several values make an array. */
  int attribute(List<Label> labels) throws IOException {
    Integer known = attributes.get(labels);
    if (known != null) {
      return known;
    }
    Label first = labels.get(0);
    Message attribute =
        new Message()
            .number(Otlp.KEY, string(first.key()))
            .message(Otlp.VALUE, labels.size() == 1 ? valueOf(first) : arrayOf(labels))
            .number(Otlp.VALUE_UNIT, string(Objects.requireNonNullElse(first.unit(), "")));
    int index = add(Otlp.ATTRIBUTES, attribute);
    attributes.put(labels, index);
    return index;
  }

  int array(String key, List<String> texts) throws IOException {
    List<Label> labels = texts.stream().map(text -> new Label(key, text)).toList();
    return add(
        Otlp.ATTRIBUTES,
        new Message().number(Otlp.KEY, string(key)).message(Otlp.VALUE, arrayOf(labels)));
  }

  static Message valueOf(Label label) throws IOException {
    return label.unit() == null
        ? new Message().text(Otlp.TEXT, label.value())
        : new Message().number(Otlp.NUMBER, Long.parseLong(label.value()));
  }

  Message toMessage() throws IOException {
    Message all = new Message();
    for (Map.Entry<Integer, Map<ByteString, Integer>> table : tables.entrySet()) {
      for (ByteString entry : table.getValue().keySet()) {
        all.bytes(table.getKey(), entry.toByteArray());
      }
    }
    return all;
  }

  private static Message arrayOf(List<Label> labels) throws IOException {
    Message elements = new Message();
    for (Label label : labels) {
      elements.message(Otlp.ELEMENT, valueOf(label));
    }
    return new Message().message(Otlp.ARRAY, elements);
  }

  private int location(Frame frame) throws IOException {
    Integer known = locations.get(frame);
    if (known != null) {
      return known;
    }
    Method method = frame.method();
    boolean isNative = frame.kind() == FrameKind.NATIVE;
    Message line =
        new Message()
            .number(Otlp.LINE_FUNCTION, function(method, isNative))
            .number(Otlp.LINE_NUMBER, frame.line());
    Message location =
        new Message()
            .number(
                Otlp.LOCATION_MAPPING, isNative && !method.file().isEmpty() ? library(method) : 0)
            .message(Otlp.LOCATION_LINE, line);
    if (!frame.kind().isMarker()) {
      Label type = new Label("profile.frame.type", isNative ? "native" : "jvm");
      location.numbers(Otlp.LOCATION_ATTRIBUTES, attribute(List.of(type)));
    }
    int index = add(Otlp.LOCATIONS, location);
    locations.put(frame, index);
    return index;
  }

  private int function(Method method, boolean isNative) throws IOException {
    String name = method.qualifiedName();
    boolean hasDescriptor = !isNative && !method.descriptor().isEmpty();
    return add(
        Otlp.FUNCTIONS,
        new Message()
            .number(Otlp.FUNCTION_NAME, string(name.isEmpty() ? "(unnamed)" : name))
            .number(
                Otlp.FUNCTION_SYSTEM_NAME, string(hasDescriptor ? name + method.descriptor() : ""))
            .number(Otlp.FUNCTION_FILE, string(isNative ? "" : method.file())));
  }

  private int library(Method function) throws IOException {
    Message mapping = new Message().number(Otlp.MAPPING_FILE, string(function.file()));
    if (!function.descriptor().isEmpty()) {
      Label buildId = new Label("process.executable.build_id.gnu", function.descriptor());
      mapping.numbers(Otlp.MAPPING_ATTRIBUTES, attribute(List.of(buildId)));
    }
    return add(Otlp.MAPPINGS, mapping);
  }

  private int add(int table, Message entry) throws IOException {
    return add(table, ByteString.copyFrom(entry.toBytes()));
  }

  private int add(int table, ByteString entry) {
    Map<ByteString, Integer> entries =
        tables.computeIfAbsent(table, absent -> new LinkedHashMap<>());
    return entries.computeIfAbsent(entry, absent -> entries.size());
  }
}
