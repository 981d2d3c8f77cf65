package dev.borescope.internal.heap.dump;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** A class's sub-record, which {@link Records} has checked. Names are decoded on demand. */
final class ClassRecord {
  final long at;
  private final Body body;

  ClassRecord(Body body, long at) {
    this.body = body;
    this.at = at;
  }

  /** The tag, id, trace, six more ids and the instance size. */
  static int fixedLength(int idSize) {
    return 9 + 7 * idSize;
  }

  long id() {
    return body.objectId(at);
  }

  long superId() {
    return body.id(at + 5 + body.idSize);
  }

  long loaderId() {
    return body.id(at + 5 + 2L * body.idSize);
  }

  long statedInstanceSize() {
    return body.bytes.u4(at + fixedLength(body.idSize) - 4);
  }

  List<Field> statics(String owner) {
    List<Field> statics = new ArrayList<>();
    long table = skipValues(at + fixedLength(body.idSize), 2);
    long next = table + 2;
    int slot = Type.FIRST_STATIC_SLOT;
    for (int left = body.bytes.u2(table); left > 0; left--) {
      Field field = field(owner, next, next + body.idSize + 1, slot);
      statics.add(field);
      slot += field.slot() < 0 ? 0 : 1;
      next = field.offset() + field.type().bytes(body.idSize);
    }
    return statics;
  }

  /** The values of its constant pool, which only the oldest writers give. They have no names. */
  List<Field> constants() {
    List<Field> constants = new ArrayList<>();
    long table = at + fixedLength(body.idSize);
    long next = table + 2;
    for (int left = body.bytes.u2(table); left > 0; left--) {
      ValueType type = typeAt(next + 2);
      constants.add(new Field("", "", type, next + 3, type == ValueType.OBJECT ? 0 : -1));
      next += 3 + type.bytes(body.idSize);
    }
    return constants;
  }

  /** Hands over the ids of its fields' names. */
  void forEachNameId(LongConsumer action) {
    statics("").forEach(field -> action.accept(body.id(field.offset() - 1 - body.idSize)));
    long table = fieldTable();
    for (int index = 0; index < body.bytes.u2(table); index++) {
      action.accept(body.id(table + 2 + index * (body.idSize + 1L)));
    }
  }

  /** Appends the class's own instance fields to those of its subclasses. */
  void addFields(String owner, List<Field> fields) {
    long offset = 0;
    int slot = 0;
    for (Field earlier : fields) {
      offset += earlier.type().bytes(body.idSize);
      slot += earlier.slot() < 0 ? 0 : 1;
    }
    long table = fieldTable();
    for (int index = 0; index < body.bytes.u2(table); index++) {
      Field field = field(owner, table + 2 + index * (body.idSize + 1L), offset, slot);
      fields.add(field);
      offset += field.type().bytes(body.idSize);
      slot += field.slot() < 0 ? 0 : 1;
    }
  }

  private long fieldTable() {
    return skipValues(skipValues(at + fixedLength(body.idSize), 2), body.idSize);
  }

  private Field field(String owner, long entry, long offset, int slot) {
    ValueType type = typeAt(entry + body.idSize);
    String name = body.outline.string(body.id(entry));
    return new Field(owner, name, type, offset, type == ValueType.OBJECT ? slot : -1);
  }

  private long skipValues(long table, int keyLength) {
    long next = table + 2;
    for (int left = body.bytes.u2(table); left > 0; left--) {
      next += keyLength + 1 + typeAt(next + keyLength).bytes(body.idSize);
    }
    return next;
  }

  private ValueType typeAt(long offset) {
    return requireNonNull(ValueType.of(body.bytes.u1(offset)));
  }
}
