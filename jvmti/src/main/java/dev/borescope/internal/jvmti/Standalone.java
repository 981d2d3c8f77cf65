package dev.borescope.internal.jvmti;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Opens environments for a program that has the API's jar on its class path, and no agent. */
public final class Standalone {
  private static boolean isBound = Environment.isInAgent();

  private Standalone() {}

  public static Jvmti open(Capability... capabilities) {
    bindOnce();
    Jvmti jvmti = Environment.open("jvmti", capabilities);
    Environment.guard(jvmti, new JvmVerifies());
    return jvmti;
  }

  private static synchronized void bindOnce() {
    if (isBound) {
      return;
    }
    String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    String name = platform.toLowerCase(Locale.ROOT) + "/libborescope-jvmti.so";
    try (InputStream packed = Standalone.class.getResourceAsStream(name)) {
      if (packed == null) {
        throw new JvmtiException(
            JvmtiError.NOT_AVAILABLE,
            "this jar has no library for " + platform + "; build it there");
      }
      load(packed);
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new JvmtiException(
          JvmtiError.NOT_AVAILABLE, "cannot load the library through java.io.tmpdir: " + e);
    }
    for (Class<?> type : List.of(Calls.class, Dispatcher.class, Observers.class, FullHeap.class)) {
      bind(type, type.getName().replace('.', '/'));
    }
    isBound = true;
  }

  /** The copy is deleted once it is mapped. */
  private static void load(InputStream packed) throws IOException {
    Path copy = Files.createTempFile("borescope-jvmti", ".so");
    try {
      Files.write(copy, packed.readAllBytes());
      System.load(copy.toAbsolutePath().toString());
    } finally {
      Files.delete(copy);
    }
  }

  private static native void bind(Class<?> type, String internalName);

  /** The agent's own check needs a bytecode library, which this jar does without. */
  private static final class JvmVerifies implements BytecodeCheck {
    @Override
    public void prepare() {}

    @Override
    public void checkClass(byte[] classFile) {
      requireVerifier();
    }

    @Override
    public void checkJar(Path jar) {
      requireVerifier();
    }

    private static void requireVerifier() {
      if (!Calls.verifiesBootClasses()) {
        throw new JvmtiException(
            JvmtiError.FAILS_VERIFICATION,
            "the boot loader would run this code unverified; start the JVM with -Xverify:all");
      }
    }
  }
}
