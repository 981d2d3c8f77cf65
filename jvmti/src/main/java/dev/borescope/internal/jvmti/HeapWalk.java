package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.TAG_OBJECTS;

import dev.borescope.jvmti.Heap.Batch;
import dev.borescope.jvmti.Heap.HeapObject;
import dev.borescope.jvmti.Heap.HeapReference;
import dev.borescope.jvmti.Heap.HeapValue;
import dev.borescope.jvmti.Heap.ReferenceKind;
import dev.borescope.jvmti.Heap.ValueKind;
import dev.borescope.jvmti.HeapFilter;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes one walk to {@code heap.c}, and reads the rows that it wrote. */
final class HeapWalk {
  static final int OBJECT_ROWS = 0;
  private static final int VALUE_ROWS = 1;
  static final int REFERENCE_ROWS = 2;
  static final int OLD_OBJECT_ROWS = 3;
  static final int OLD_REFERENCE_ROWS = 4;

  // From jvmti.h and heap.c.
  private static final int EXCLUDE_TAGGED_OBJECTS = 0x4;
  private static final int EXCLUDE_TAGGED_CLASSES = 0x10;
  private static final int FIRST_ROOT_KIND = 21;
  private static final int STATIC_FIELD_VALUE = 8;
  private static final int ARRAY_VALUE = 101;
  private static final int STRING_VALUE = 102;

  private static final List<ReferenceKind> KINDS = List.of(ReferenceKind.values());
  private static final int FIRST_ROOT_INDEX = KINDS.indexOf(ReferenceKind.JNI_GLOBAL);

  private final Environment environment;
  private final HeapFilter filter;

  HeapWalk(Environment environment, HeapFilter filter) {
    this.environment = environment;
    this.filter = filter;
  }

  Batch<HeapObject> objects(int mode) {
    return batch(run(mode, null), HeapWalk::object);
  }

  Batch<HeapReference> references(int mode, @Nullable Object start) {
    return batch(run(mode, start), this::reference);
  }

  Batch<HeapValue> values() {
    return batch(run(VALUE_ROWS, null), HeapWalk::value);
  }

  private ByteBuffer run(int mode, @Nullable Object start) {
    long excluded =
        excluded(filter.objectTags(), EXCLUDE_TAGGED_OBJECTS)
            | excluded(filter.classTags(), EXCLUDE_TAGGED_CLASSES);
    boolean tags =
        (filter.firstTag() != 0 || filter.tagStep() != 0)
            && filter.objectTags() != HeapFilter.Tags.TAGGED;
    Class<?> type = mode == OLD_OBJECT_ROWS && filter.type() == Object.class ? null : filter.type();
    boolean reachableOnly = tags && meetsFillers(mode, type);
    long[] words = {
      mode,
      excluded,
      filter.minSize(),
      filter.limit(),
      filter.firstTag(),
      filter.tagStep(),
      reachableOnly ? 1 : 0
    };
    if (tags) {
      environment.hasTaggedUnseen = true;
    }
    byte[] rows = Calls.walkHeap(environment.handle(TAG_OBJECTS), words, type, start);
    return ByteBuffer.wrap(rows).order(ByteOrder.nativeOrder());
  }

  /**
   * The JVM covers the free part of each thread's allocation buffer with a dummy object for the
   * length of a walk. A tag on one would outlast it, and pass to whatever is allocated there next
   * or crash the collector. JDK 17's fillers cannot be told from an application's objects.
   */
  private static boolean meetsFillers(int mode, @Nullable Class<?> type) {
    if (mode == REFERENCE_ROWS || mode == OLD_REFERENCE_ROWS) {
      return false;
    }
    if (mode == OLD_OBJECT_ROWS && (type == Cloneable.class || type == Serializable.class)) {
      throw new IllegalArgumentException("this walk cannot tag by a supertype of arrays");
    }
    return type == null
        || type == Object.class
        || type == int[].class
        || type.getName().contains("jdk.internal.vm.Filler");
  }

  /** JVMTI's flags name what to leave out; the one for untagged follows that for tagged. */
  private static int excluded(HeapFilter.Tags wanted, int excludeTagged) {
    return switch (wanted) {
      case ANY -> 0;
      case UNTAGGED -> excludeTagged;
      case TAGGED -> excludeTagged << 1;
    };
  }

  private static <T> Batch<T> batch(ByteBuffer words, Function<ByteBuffer, T> reader) {
    boolean complete = words.getLong() == 0;
    List<T> rows = new ArrayList<>();
    while (words.hasRemaining()) {
      rows.add(reader.apply(words));
    }
    return new Batch<>(Collections.unmodifiableList(rows), complete);
  }

  private static HeapObject object(ByteBuffer words) {
    return new HeapObject(words.getLong(), words.getLong(), words.getLong(), (int) words.getLong());
  }

  private HeapReference reference(ByteBuffer words) {
    HeapObject referent = object(words);
    int kind = (int) words.getLong();
    long referrerTag = words.getLong();
    int index = (int) words.getLong();
    long threadTag = words.getLong();
    long method = words.getLong();
    return new HeapReference(
        kindOf(kind),
        referrerTag,
        referent,
        index,
        threadTag,
        method == 0 ? Optional.empty() : environment.methods().find(method),
        (int) words.getLong());
  }

  static ReferenceKind kindOf(int code) {
    return KINDS.get(code < FIRST_ROOT_KIND ? code - 1 : code - FIRST_ROOT_KIND + FIRST_ROOT_INDEX);
  }

  private static HeapValue value(ByteBuffer words) {
    HeapObject owner = object(words);
    int code = (int) words.getLong();
    char type = (char) words.getLong();
    int index = (int) words.getLong();
    Object elements = elements(words, type, owner.length());
    ValueKind kind =
        switch (code) {
          case ARRAY_VALUE -> ValueKind.ARRAY;
          case STRING_VALUE -> ValueKind.STRING;
          case STATIC_FIELD_VALUE -> ValueKind.STATIC_FIELD;
          default -> ValueKind.FIELD;
        };
    Object value =
        switch (kind) {
          case ARRAY -> elements;
          case STRING -> new String((char[]) elements);
          case FIELD, STATIC_FIELD -> java.lang.reflect.Array.get(elements, 0);
        };
    return new HeapValue(kind, owner.classTag(), owner.tag(), index, value);
  }

  private static Object elements(ByteBuffer words, char type, int count) {
    int width =
        type == 'Z' || type == 'B'
            ? 1
            : type == 'C' || type == 'S' ? 2 : type == 'I' || type == 'F' ? 4 : 8;
    ByteBuffer data = words.slice(words.position(), count * width).order(words.order());
    words.position(words.position() + count * width);
    return switch (type) {
      case 'Z' -> truths(data);
      case 'B' -> ByteBuffer.allocate(count).put(data).array();
      case 'C' -> CharBuffer.allocate(count).put(data.asCharBuffer()).array();
      case 'S' -> ShortBuffer.allocate(count).put(data.asShortBuffer()).array();
      case 'I' -> IntBuffer.allocate(count).put(data.asIntBuffer()).array();
      case 'F' -> FloatBuffer.allocate(count).put(data.asFloatBuffer()).array();
      case 'J' -> LongBuffer.allocate(count).put(data.asLongBuffer()).array();
      default -> DoubleBuffer.allocate(count).put(data.asDoubleBuffer()).array();
    };
  }

  private static boolean[] truths(ByteBuffer data) {
    boolean[] truths = new boolean[data.remaining()];
    for (int index = 0; index < truths.length; index++) {
      truths[index] = data.get() != 0;
    }
    return truths;
  }
}
