package dev.borescope.examples.agents;

import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.JvmtiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Redefines a loaded class whenever its file changes under a folder, as when you recompile it.
 * Options: the folder.
 */
public final class HotSwap implements JvmtiAgent {
  private final Map<Class<?>, FileTime> applied = new WeakHashMap<>();
  private final FileTime started = FileTime.fromMillis(System.currentTimeMillis());

  @Override
  public void start(Jvmti jvmti, String folder) {
    if (folder.isEmpty() || !Files.isDirectory(Path.of(folder))) {
      throw new IllegalArgumentException("give a folder of classes after the jar's name and '='");
    }
    jvmti.threads().startAgentThread("hot swap", () -> watch(jvmti, Path.of(folder)));
  }

  private void watch(Jvmti jvmti, Path folder) {
    while (true) {
      LockSupport.parkNanos(250_000_000);
      for (Class<?> type : jvmti.classes().loaded()) {
        Path file = folder.resolve(type.getName().replace('.', '/') + ".class");
        try {
          if (type.getClassLoader() != null && Files.exists(file) && changed(type, file)) {
            jvmti.classes().redefine(Map.of(type, Files.readAllBytes(file)));
            System.err.println("swapped " + type.getName());
          }
        } catch (IOException | JvmtiException e) {
          System.err.println("cannot swap " + type.getName() + ": " + e.getMessage());
        }
      }
    }
  }

  private boolean changed(Class<?> type, Path file) throws IOException {
    FileTime modified = Files.getLastModifiedTime(file);
    return modified.compareTo(started) > 0 && !modified.equals(applied.put(type, modified));
  }
}
