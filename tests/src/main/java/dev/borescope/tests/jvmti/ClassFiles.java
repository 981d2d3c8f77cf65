package dev.borescope.tests.jvmti;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Class files for checks to load, change and unload. */
final class ClassFiles {
  /** A class that each loader can have its own copy of. */
  public static final class Greeter implements Supplier<String> {
    static int calls;

    @Override
    public String get() {
      calls++;
      return "version one";
    }
  }

  private ClassFiles() {}

  static byte[] of(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Replaces a constant with another of the same length. */
  static byte[] patch(byte[] file, String from, String to) {
    return new String(file, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
  }

  static Class<?> inNewLoader(byte[] file) {
    return new ClassLoader(null) {
      Class<?> define() {
        return defineClass(null, file, 0, file.length);
      }
    }.define();
  }

  static Supplier<?> newGreeter() throws ReflectiveOperationException {
    return (Supplier<?>) inNewLoader(of(Greeter.class)).getConstructor().newInstance();
  }

  /** An empty class, which has a source map unless that is null. */
  static byte[] empty(String name, @Nullable String sourceMap) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(0xCAFEBABE);
    out.writeInt(52);
    out.writeShort(6);
    for (String text : List.of(name, "java/lang/Object", "SourceDebugExtension")) {
      out.writeByte(1);
      out.writeUTF(text);
    }
    out.write(new byte[] {7, 0, 1, 7, 0, 2});
    // Flags, this class, its superclass; no interface, field or method; the count of attributes.
    for (int number : new int[] {Modifier.PUBLIC, 4, 5, 0, 0, 0, sourceMap == null ? 0 : 1}) {
      out.writeShort(number);
    }
    if (sourceMap != null) {
      out.writeShort(3);
      out.writeInt(sourceMap.length());
      out.writeBytes(sourceMap);
    }
    return bytes.toByteArray();
  }
}
