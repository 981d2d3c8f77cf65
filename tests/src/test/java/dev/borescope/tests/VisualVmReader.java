package dev.borescope.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** The library with which VisualVM reads heap dumps. */
public final class VisualVmReader implements AutoCloseable {
  private static final Path JAR =
      Path.of("/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar");

  private final URLClassLoader loader;

  /** Skips the test if it is not installed. */
  public VisualVmReader() throws IOException {
    assumeTrue(Files.exists(JAR), "install Debian's visualvm");
    loader =
        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
  }

  /** Returns its {@code Heap}. */
  public Object open(Path dump) throws Exception {
    Class<?> factory = loader.loadClass("org.graalvm.visualvm.lib.jfluid.heap.HeapFactory");
    return call(factory, "createHeap", dump.toFile());
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }

  /** Calls the public method that has this name and takes these arguments. */
  public static Object call(Object target, String name, Object... arguments) throws Exception {
    Class<?> type = target instanceof Class<?> itself ? itself : target.getClass();
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == arguments.length
          && (arguments.length == 0
              || method.getParameterTypes()[0].isPrimitive()
              || method.getParameterTypes()[0].isInstance(arguments[0]))) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(type + "." + name);
  }
}
