package dev.borescope.internal.agent.hprof.dump;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class in the JVM's own dump. Ids are addresses, and names are ids of strings. */
final class DumpedClass {
  static final int OBJECT = 2;

  /** Of superclass, loader, signers and protection domain. */
  static final int LINKS = 4;

  private static final int[] PRIMITIVE_BYTES = {0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8};

  /** A primitive's value is its bits; an instance field has none. */
  record Field(long name, int type, long value) {}

  final long id;
  final long[] links = new long[LINKS];
  final List<Field> statics = new ArrayList<>();
  final List<Field> ownFields = new ArrayList<>();

  // Filled in once the whole dump has been seen.
  String name = "";
  @Nullable DumpedClass parent;

  /** In the order of an instance's values: its own, then each superclass's. */
  Field[] fields = {};

  /** Reads a sub-record from after its tag. */
  DumpedClass(DumpInput in) throws IOException {
    id = in.id();
    in.skip(Integer.BYTES);
    for (int index = 0; index < LINKS; index++) {
      links[index] = in.id();
    }
    in.skip(2 * DumpInput.ID_BYTES + Integer.BYTES);
    for (int constants = in.u2(); constants > 0; constants--) {
      in.skip(Short.BYTES);
      in.skip(bytesOf(in.u1(), DumpInput.ID_BYTES));
    }
    for (int count = in.u2(); count > 0; count--) {
      long fieldName = in.id();
      int type = in.u1();
      long value = 0;
      for (int bytes = bytesOf(type, DumpInput.ID_BYTES); bytes > 0; bytes--) {
        value = value << Byte.SIZE | in.u1();
      }
      statics.add(new Field(fieldName, type, value));
    }
    for (int count = in.u2(); count > 0; count--) {
      ownFields.add(new Field(in.id(), in.u1(), 0));
    }
  }

  /** The bytes of an instance's values, where a reference takes so many. */
  int valueBytes(int referenceBytes) {
    int bytes = 0;
    for (Field field : fields) {
      bytes += bytesOf(field.type(), referenceBytes);
    }
    return bytes;
  }

  static int bytesOf(int type, int referenceBytes) {
    return type == OBJECT ? referenceBytes : PRIMITIVE_BYTES[type];
  }
}
