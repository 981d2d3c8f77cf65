package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Turns the names in a dump into those of Java source. */
public final class Names {
  private Names() {}

  /** Takes HotSpot's {@code [Ljava/lang/String;} and the agent's {@code java.lang.String[]}. */
  static String ofClass(String name) {
    int dimensions = 0;
    while (dimensions < name.length() && name.charAt(dimensions) == '[') {
      dimensions++;
    }
    String element = name.substring(dimensions).replace('/', '.');
    if (dimensions == 0) {
      return element;
    }
    if (element.startsWith("L") && element.endsWith(";")) {
      element = element.substring(1, element.length() - 1);
    } else if (element.length() == 1) {
      for (ValueType type : ValueType.values()) {
        if (element.length() == 1 && type.descriptor == element.charAt(0)) {
          element = type.keyword();
        }
      }
    }
    return element + "[]".repeat(dimensions);
  }

  /** JVMs write modified UTF-8, which differs only where the standard kind fails to decode. */
  static String decode(byte[] bytes) {
    String standard = new String(bytes, UTF_8);
    if (standard.indexOf('\uFFFD') < 0) {
      return standard;
    }
    ByteBuffer counted = ByteBuffer.allocate(2 + bytes.length).putChar((char) bytes.length);
    try {
      return new DataInputStream(new ByteArrayInputStream(counted.put(bytes).array())).readUTF();
    } catch (IOException malformed) {
      return standard;
    }
  }
}
