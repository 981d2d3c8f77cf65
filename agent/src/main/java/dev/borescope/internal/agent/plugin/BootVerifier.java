package dev.borescope.internal.agent.plugin;

import dev.borescope.internal.jvmti.BytecodeCheck;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Has HotSpot verify a {@link RenamedCopy} of a boot class in a loader that is then thrown away.
 * The classes that it mentions are stood in for by empty ones, so none of the real ones is loaded.
 * Turning on the JVM's own flag instead would fail the classes that it parsed without stack maps.
 */
final class BootVerifier implements BytecodeCheck {
  /** All that verification needs to know of another class. */
  private record Header(String parent, boolean isInterface, boolean isKnown) {}

  /** Anything can be assigned to an interface, so this is the most lenient guess. */
  private static final Header UNKNOWN = new Header(RenamedCopy.OBJECT, true, false);

  /** Of the boot loader's classes, for all agents. */
  private static final Map<String, Header> HEADERS = new ConcurrentHashMap<>();

  private static volatile boolean prepared;

  @Override
  public void prepare() {
    if (prepared) {
      return;
    }
    // Between them these have every kind of instruction and constant that takes its own code here.
    for (Class<?> sample : new Class<?>[] {ArrayDeque.class, Comparator.class}) {
      byte[] file = read(sample.getName().replace('.', '/'));
      if (file != null) {
        problemOf(file, Map.of(), false);
      }
    }
    read("absent/Absent");
    problemOf(new byte[0], Map.of(), false);
    prepared = true;
  }

  @Override
  public void checkClass(byte[] classFile) {
    JvmtiException problem = problemOf(classFile, Map.of(), false);
    if (problem != null) {
      throw problem;
    }
  }

  @Override
  public void checkJar(Path jar) {
    Map<String, byte[]> files = new HashMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        // The boot loader takes no class from META-INF, even in a multi-release jar.
        if (name.endsWith(".class") && !name.startsWith("META-INF/") && !name.contains("-info.")) {
          try (InputStream in = zip.getInputStream(entry)) {
            files.put(name.substring(0, name.length() - ".class".length()), in.readAllBytes());
          }
        }
      }
    } catch (IOException e) {
      throw new JvmtiException(JvmtiError.ILLEGAL_ARGUMENT, "cannot read " + jar + " as a jar");
    }
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      JvmtiException problem = problemOf(file.getValue(), files, true);
      if (problem != null) {
        throw new JvmtiException(
            problem.error(), jar + ", " + file.getKey() + ".class: " + problem.getMessage());
      }
    }
    // Only now, since the boot loader never gets the classes of a jar that is refused.
    for (String name : files.keySet()) {
      HEADERS.putIfAbsent(name, headerOf(name, files));
    }
  }

  /**
   * Null if there is none.
   *
   * @param mayLack whether to pass a class that cannot be judged for lack of another, as one that
   *     needs a jar's optional dependency
   */
  private static @Nullable JvmtiException problemOf(
      byte[] classFile, Map<String, byte[]> siblings, boolean mayLack) {
    Sandbox sandbox;
    try {
      sandbox = new Sandbox(reader(classFile), siblings);
    } catch (RuntimeException e) {
      return new JvmtiException(JvmtiError.INVALID_CLASS_FORMAT, "it is not a valid class file");
    }
    try {
      // This links the class, and runs none of its code.
      Field[] unused = sandbox.defineCopy().getFields();
      return null;
    } catch (LinkageError e) {
      if (mayLack && sandbox.lacking != null) {
        return null;
      }
      String reason = String.valueOf(e.getMessage()).replace(RenamedCopy.PREFIX, "");
      return new JvmtiException(
          e instanceof VerifyError
              ? JvmtiError.FAILS_VERIFICATION
              : JvmtiError.INVALID_CLASS_FORMAT,
          reason.replace(RenamedCopy.SUFFIX, "").replace('\n', ' ')
              + (sandbox.lacking == null ? "" : "; the boot loader has no " + sandbox.lacking));
    }
  }

  /** Without its version, since ASM refuses one that is newer than itself. */
  private static ClassReader reader(byte[] classFile) {
    byte[] copy = classFile.clone();
    copy[6] = 0;
    copy[7] = Opcodes.V17;
    return new ClassReader(copy);
  }

  private static Header headerOf(ClassReader reader) {
    String parent = reader.getSuperName();
    return new Header(
        parent == null ? RenamedCopy.OBJECT : parent,
        (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0,
        true);
  }

  private static Header headerOf(String name, Map<String, byte[]> siblings) {
    Header header = HEADERS.get(name);
    if (header != null) {
      return header;
    }
    header = headerIn(read(name));
    if (!header.isKnown()) {
      return headerIn(siblings.get(name));
    }
    HEADERS.put(name, header);
    return header;
  }

  private static Header headerIn(byte @Nullable [] classFile) {
    try {
      return classFile == null ? UNKNOWN : headerOf(reader(classFile));
    } catch (RuntimeException e) {
      return UNKNOWN;
    }
  }

  private static byte @Nullable [] read(String name) {
    try (InputStream in =
        ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      return null;
    }
  }

  private static final class Sandbox extends ClassLoader {
    private final String subject;
    private final Header own;
    private final byte[] copy;
    private final Map<String, byte[]> siblings;
    private @Nullable String lacking;

    Sandbox(ClassReader reader, Map<String, byte[]> siblings) {
      super("borescope verifier", null);
      this.siblings = siblings;
      subject = reader.getClassName();
      own = headerOf(reader);
      copy = RenamedCopy.of(reader);
    }

    Class<?> defineCopy() {
      return defineClass(null, copy, 0, copy.length);
    }

    @Override
    protected Class<?> findClass(String binaryName) throws ClassNotFoundException {
      String renamed = binaryName.replace('.', '/');
      if (!renamed.startsWith(RenamedCopy.PREFIX)) {
        throw new ClassNotFoundException(binaryName);
      }
      String name = renamed.substring(RenamedCopy.PREFIX.length());
      Header header = name.equals(subject) ? own : headerOf(name, siblings);
      if (!header.isKnown()) {
        lacking = name.replace('/', '.');
      }
      byte[] file = RenamedCopy.standIn(name, header.parent(), header.isInterface());
      return defineClass(null, file, 0, file.length);
    }
  }
}
