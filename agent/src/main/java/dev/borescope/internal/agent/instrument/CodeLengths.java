package dev.borescope.internal.agent.instrument;

import org.objectweb.asm.ClassReader;

/** Reads how many bytes of code each method has, which ASM does not tell. */
final class CodeLengths {
  private CodeLengths() {}

  /** In the order of the file; 0 for a method without code. */
  static int[] of(ClassReader file) {
    char[] buffer = new char[file.getMaxStringLength()];
    int interfaces = file.header + 6;
    int fields = interfaces + 2 + 2 * file.readUnsignedShort(interfaces);
    int methods = readMembers(file, fields, new int[file.readUnsignedShort(fields)], buffer);
    int[] lengths = new int[file.readUnsignedShort(methods)];
    readMembers(file, methods, lengths, buffer);
    return lengths;
  }

  /** Reads a table of fields or methods, and returns the offset after it. */
  private static int readMembers(ClassReader file, int table, int[] lengths, char[] buffer) {
    int offset = table + 2;
    for (int member = 0; member < lengths.length; member++) {
      int attributes = file.readUnsignedShort(offset + 6);
      offset += 8;
      for (; attributes > 0; attributes--) {
        if ("Code".equals(file.readUTF8(offset, buffer))) {
          lengths[member] = file.readInt(offset + 10);
        }
        offset += 6 + file.readInt(offset + 2);
      }
    }
    return offset;
  }
}
