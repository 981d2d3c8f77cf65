package dev.borescope.internal.heap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.codecs.hprof.RecordTag;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Writes small dumps: mostly of arrays of one class, whose ids are their numbers. */
final class TestDump {
  static final int RECORD_HEADER = 9;

  private static final int BYTE_TYPE = 8;
  private static final int OBJECT_TYPE = 2;
  private static final int INT_TYPE = 10;
  private static final int LONG_TYPE = 11;
  private static final long NODE_CLASS = 0x7000_0000L;

  private static final long THREAD_CLASS = 0x7000_0008L;

  /** Their ids count from 1. */
  private List<String> names = List.of("[LNode;", "java/lang/VirtualThread", "state", "next");

  private final int idSize;
  private final ByteBuffer heap = ByteBuffer.allocate(1 << 20);

  TestDump(int idSize) {
    this.idSize = idSize;
    id(heap.put((byte) HeapTag.CLASS), NODE_CLASS).putInt(0).put(new byte[6 * idSize + 10]);
    id(heap.put((byte) HeapTag.ROOT_SYSTEM_CLASS), NODE_CLASS);
  }

  /** A root, 1, that holds 2. */
  static TestDump chain() {
    return new TestDump(4).array(1, 1, 2).array(2, 0).root(HeapTag.ROOT_UNKNOWN, 1);
  }

  /** Writes no values. */
  TestDump longs(int tag, long object, int length) {
    id(heap.put((byte) tag), object).putInt(0).putInt(length).put((byte) LONG_TYPE);
    return this;
  }

  TestDump values(long object, byte[] values) {
    id(heap.put((byte) HeapTag.PRIMITIVE_ARRAY), object).putInt(0).putInt(values.length);
    heap.put((byte) BYTE_TYPE).put(values);
    return this;
  }

  /** Adds one that has started, and that refers to another object. */
  TestDump virtualThread(long object, long next) {
    id(heap.put((byte) HeapTag.CLASS), THREAD_CLASS).putInt(0).put(new byte[6 * idSize + 8]);
    id(id(heap.putChar((char) 2), 3).put((byte) INT_TYPE), 4).put((byte) OBJECT_TYPE);
    id(id(heap.put((byte) HeapTag.INSTANCE), object).putInt(0), THREAD_CLASS);
    id(heap.putInt(Integer.BYTES + idSize).putInt(1), next);
    return this;
  }

  TestDump renameClasses(String node, String thread) {
    names = List.of(node, thread, "state", "next");
    return this;
  }

  TestDump heapSwitch() {
    id(heap.put((byte) HeapTag.HEAP_SWITCH).putInt('A'), 1);
    return this;
  }

  byte[] records() {
    return Arrays.copyOf(heap.array(), heap.position());
  }

  byte[] unsegmented() {
    byte[] file = bytes("1.0.1", heap.position());
    file[file.length - heap.position() - 2 * RECORD_HEADER] = RecordTag.HEAP_DUMP;
    return Arrays.copyOf(file, file.length - RECORD_HEADER);
  }

  TestDump root(int tag, long object) {
    id(heap.put((byte) tag), object);
    return this;
  }

  TestDump array(long object, int length, int... elements) {
    id(id(heap.put((byte) HeapTag.OBJECT_ARRAY), object).putInt(0).putInt(length), NODE_CLASS);
    Arrays.stream(elements).forEach(element -> id(heap, element));
    return this;
  }

  /** Cuts the sub-records into segments of a length, wherever that falls. */
  byte[] bytes(String version, int segmentLength) {
    ByteBuffer file = ByteBuffer.allocate(1000 + 10 * heap.position());
    file.put(("JAVA PROFILE " + version + "\0").getBytes(UTF_8)).putInt(idSize).putLong(0);
    for (String name : names) {
      id(record(file, RecordTag.STRING, idSize + name.length()), names.indexOf(name) + 1L)
          .put(name.getBytes(UTF_8));
    }
    id(id(record(file, RecordTag.LOAD_CLASS, 8 + 2 * idSize).putInt(1), NODE_CLASS).putInt(0), 1);
    id(id(record(file, RecordTag.LOAD_CLASS, 8 + 2 * idSize).putInt(2), THREAD_CLASS).putInt(0), 2);
    for (int at = 0; at < heap.position(); at += segmentLength) {
      int length = Math.min(segmentLength, heap.position() - at);
      record(file, RecordTag.HEAP_DUMP_SEGMENT, length).put(heap.array(), at, length);
    }
    record(file, RecordTag.HEAP_DUMP_END, 0);
    return Arrays.copyOf(file.array(), file.position());
  }

  private static ByteBuffer record(ByteBuffer file, int tag, int length) {
    return file.put((byte) tag).putInt(0).putInt(length);
  }

  private ByteBuffer id(ByteBuffer out, long id) {
    return idSize == 4 ? out.putInt((int) id) : out.putLong(id);
  }
}
