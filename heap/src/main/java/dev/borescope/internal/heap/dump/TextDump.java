package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the heap dumps in HPROF's text format into the binary one. Text has references and sizes
 * but no values, and names a class's fields only where an instance uses them, so it is read twice.
 */
final class TextDump {
  /** Marks the result, whose classes state the whole size of an instance. */
  static final String VERSION = "text ";

  private static final int ARRAY_HEADER = 16;
  private static final String HEX = "(\\p{XDigit}{1,15})";
  private static final String NUMBER = "(\\d{1,10})";
  private static final String SIZED = HEX + " \\(sz=" + NUMBER + ", trace=" + NUMBER;
  private static final Pattern CLASS =
      Pattern.compile("CLS " + HEX + " \\(name=(.*), trace=\\d+\\)");
  private static final Pattern INSTANCE =
      Pattern.compile("OBJ " + SIZED + ", class=.*@" + HEX + "\\)");
  private static final Pattern ARRAY =
      Pattern.compile(
          "ARR " + SIZED + ", nelems=" + NUMBER + ", elem type=(.*?)(?:@" + HEX + ")?\\)");
  private static final Pattern ROOT =
      Pattern.compile(
          "ROOT "
              + HEX
              + " \\(kind=<(.*?)>(?:, (?:id|thread)=(\\d{1,9})\\b(?:, \\w+=(-?\\d{1,9}))?)?.*");
  private static final Pattern REFERENCE = Pattern.compile("\\s+(.*\\S)\\s+" + HEX);
  private static final Pattern ELEMENT = Pattern.compile("\\[(\\d{1,9})]");
  private static final Pattern TRACE = Pattern.compile("TRACE (\\d{1,9}):.*");
  private static final Pattern FRAME =
      Pattern.compile("\\s+([^(]*)\\.([^.(]*)\\((.*):(?:(\\d{1,9})|[^:]*)\\)");
  private static final Pattern THREAD =
      Pattern.compile("THREAD START \\(obj=\\w+, id = (\\d{1,9}), name=\"(.*)\", group=.*");
  private static final Map<String, Integer> ROOT_TAGS =
      Map.of(
          "thread", HeapTag.ROOT_THREAD,
          "JNI global ref", HeapTag.ROOT_JNI_GLOBAL,
          "JNI local ref", HeapTag.ROOT_JNI_LOCAL,
          "Java stack", HeapTag.ROOT_JAVA_FRAME,
          "thread block", HeapTag.ROOT_THREAD_BLOCK,
          "native stack", HeapTag.ROOT_NATIVE_STACK,
          "system class", HeapTag.ROOT_SYSTEM_CLASS,
          "busy monitor", HeapTag.ROOT_BUSY_MONITOR);

  interface Source {
    void read(Unpacker.Reader reader);
  }

  private record Reference(String name, long target) {}

  private static final class Shape {
    long superId;
    long instanceSize;

    /** Every name that an instance used, as often as any one used it. */
    final List<String> names = new ArrayList<>();

    @Nullable List<String> fields;
    int ownFields;
  }

  private final String name;
  private final BinaryWriter out;
  private final Long2ObjectOpenHashMap<Shape> shapes = new Long2ObjectOpenHashMap<>();
  private boolean hasDump;
  private boolean isInDump;

  TextDump(String name, Output out) {
    this.name = name;
    this.out = new BinaryWriter(out, VERSION);
  }

  void convert(Source source) {
    source.read(text -> forEachBlock(text, this::learn));
    if (!hasDump) {
      throw Outline.noDump(name);
    }
    source.read(text -> forEachBlock(text, this::write));
    out.finish();
  }

  /** A block is a line and the indented ones after it. The last may be cut off, and is dropped. */
  private static boolean forEachBlock(InputStream text, BiConsumer<String, List<String>> action)
      throws IOException {
    try (BufferedReader in = new BufferedReader(new InputStreamReader(text, UTF_8))) {
      String head = "";
      List<String> rest = new ArrayList<>();
      for (String line; (line = in.readLine()) != null; ) {
        if (line.isBlank()) {
          continue;
        }
        if (Character.isWhitespace(line.charAt(0))) {
          rest.add(line.stripTrailing());
        } else {
          action.accept(head, rest);
          head = line.stripTrailing();
          rest.clear();
        }
      }
      if (head.equals("HEAP DUMP END")) {
        action.accept(head, rest);
      }
    }
    return false;
  }

  private void learn(String head, List<String> rest) {
    hasDump |= head.startsWith("HEAP DUMP BEGIN (");
    Matcher found = CLASS.matcher(head);
    if (found.usePattern(CLASS).matches()) {
      shape(hex(found, 1)).superId = target(references(rest), "super");
    } else if (found.usePattern(INSTANCE).matches()) {
      Shape shape = shape(hex(found, 4));
      shape.instanceSize = Long.parseLong(found.group(2));
      List<String> unused = new ArrayList<>(shape.names);
      for (Reference reference : references(rest)) {
        if (!unused.remove(reference.name)) {
          shape.names.add(reference.name);
        }
      }
    }
  }

  private void write(String head, List<String> rest) {
    Matcher found = CLASS.matcher(head);
    if (head.startsWith("HEAP DUMP BEGIN (")) {
      isInDump = true;
    } else if (isInDump && head.equals("HEAP DUMP END")) {
      isInDump = false;
      out.endDump();
    } else if (found.usePattern(TRACE).matches()) {
      writeTrace(Integer.parseInt(found.group(1)), rest);
    } else if (found.usePattern(THREAD).matches()) {
      out.thread(Integer.parseInt(found.group(1)), found.group(2));
    } else if (isInDump) {
      writeHeapRecord(head, references(rest));
    }
  }

  private void writeHeapRecord(String head, List<Reference> references) {
    Matcher found = CLASS.matcher(head);
    if (found.usePattern(INSTANCE).matches()) {
      writeInstance(found, references);
    } else if (found.usePattern(ARRAY).matches()) {
      writeArray(found, references);
    } else if (found.usePattern(CLASS).matches()) {
      writeClass(hex(found, 1), found.group(2), references);
    } else if (found.usePattern(ROOT).matches()) {
      int tag = ROOT_TAGS.getOrDefault(found.group(2), HeapTag.ROOT_UNKNOWN);
      out.root(tag, hex(found, 1), decimal(found, 3), decimal(found, 4));
    } else if (head.matches("(OBJ|ARR|CLS|ROOT) .*")) {
      String start = head.substring(0, Math.min(head.length(), 60));
      throw new BadInputException(name + " is damaged at '" + start + "'; copy or take it again");
    }
  }

  private void writeTrace(int serial, List<String> lines) {
    List<StackFrame> frames = new ArrayList<>();
    for (String line : lines) {
      Matcher frame = FRAME.matcher(line);
      if (frame.matches()) {
        frames.add(
            new StackFrame(frame.group(1), frame.group(2), frame.group(3), decimal(frame, 4)));
      }
    }
    out.trace(serial, frames);
  }

  private void writeClass(long id, String className, List<Reference> references) {
    Map<String, Long> statics = new LinkedHashMap<>();
    for (Reference reference : references) {
      if (reference.name.startsWith("static ")) {
        statics.put(reference.name.substring("static ".length()), reference.target);
      }
    }
    Shape shape = shape(id);
    List<String> own = fields(shape, 0).subList(0, shape.ownFields);
    long loader = target(references, "loader");
    out.classRecord(id, className, shape.superId, loader, shape.instanceSize, statics, own);
  }

  private void writeInstance(Matcher found, List<Reference> references) {
    List<String> fields = fields(shape(hex(found, 4)), 0);
    long[] values = new long[fields.size()];
    for (Reference reference : references) {
      int slot = fields.lastIndexOf(reference.name);
      while (values[slot] != 0) {
        slot = fields.subList(0, slot).lastIndexOf(reference.name);
      }
      values[slot] = reference.target;
    }
    out.instance(hex(found, 1), decimal(found, 3), hex(found, 4), values);
  }

  /** The agent of JDK 5 to 8 gives every array a length of 0, so the size has the last word. */
  private void writeArray(Matcher found, List<Reference> references) {
    ValueType element =
        found.group(6) != null
            ? ValueType.OBJECT
            : Objects.requireNonNullElse(Type.elementOf(found.group(5)), ValueType.BYTE);
    int width = element.bytes(Integer.BYTES);
    long size = Long.parseLong(found.group(2));
    long length = Long.parseLong(found.group(4));
    if (Layout.roundUp(ARRAY_HEADER + length * width, Long.BYTES) != size) {
      length = Math.max(0, size - ARRAY_HEADER) / width;
    }
    if (element != ValueType.OBJECT) {
      out.primitiveArray(hex(found, 1), decimal(found, 3), element, length);
      return;
    }
    Long2LongOpenHashMap elements = new Long2LongOpenHashMap();
    for (Reference reference : references) {
      Matcher index = ELEMENT.matcher(reference.name);
      if (index.matches()) {
        elements.put(decimal(index, 1), reference.target);
        length = Math.max(length, decimal(index, 1) + 1L);
      }
    }
    long classId = found.group(6) == null ? 0 : hex(found, 6);
    out.objectArray(hex(found, 1), decimal(found, 3), classId, length, elements);
  }

  /** Its own fields, which are those that no superclass has, then the superclass's. */
  private List<String> fields(Shape shape, int depth) {
    List<String> all = shape.fields;
    if (all == null) {
      boolean isTop = shape.superId == 0 || depth > Types.MAX_DEPTH;
      List<String> inherited = isTop ? List.of() : fields(shape(shape.superId), depth + 1);
      all = new ArrayList<>(shape.names);
      inherited.forEach(all::remove);
      shape.ownFields = all.size();
      all.addAll(inherited);
      shape.fields = all;
    }
    return all;
  }

  private Shape shape(long classId) {
    return shapes.computeIfAbsent(classId, id -> new Shape());
  }

  private static List<Reference> references(List<String> lines) {
    List<Reference> references = new ArrayList<>();
    for (String line : lines) {
      Matcher found = REFERENCE.matcher(line);
      if (found.matches()) {
        references.add(new Reference(found.group(1), hex(found, 2)));
      }
    }
    return references;
  }

  private static long target(List<Reference> references, String name) {
    return references.stream()
        .filter(one -> one.name.equals(name))
        .mapToLong(Reference::target)
        .sum();
  }

  private static long hex(Matcher found, int group) {
    return Long.parseLong(found.group(group), 16);
  }

  private static int decimal(Matcher found, int group) {
    return found.group(group) == null ? 0 : (int) Long.parseLong(found.group(group));
  }
}
