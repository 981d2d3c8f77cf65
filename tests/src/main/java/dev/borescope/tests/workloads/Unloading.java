package dev.borescope.tests.workloads;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Runs classes {@code Plugin000}, {@code Plugin001}... one after another, each on a thread of the
 * same name and each unloaded at once. Prints how many classes the JVM unloaded.
 */
public final class Unloading {
  public static final int PLUGINS = 40;

  private Unloading() {}

  /** The pattern for each plugin. It uses nothing but the JDK. */
  public static final class PluginNNN implements Runnable {
    public static volatile long sink;

    @Override
    public void run() {
      long x = sink | 1;
      for (int round = 0; round < 100_000; round++) {
        x = x * x + (x >>> 7);
      }
      sink = x;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (int number = 0; number < PLUGINS; number++) {
      int chosen = number;
      Thread thread = new Thread(() -> Burn.repeating(30, load(chosen)), name(number));
      thread.start();
      thread.join();
      System.gc();
    }
    System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
  }

  /** Defines a plugin in a loader of its own. */
  static Runnable load(int number) {
    try (InputStream in = Unloading.class.getResourceAsStream("Unloading$PluginNNN.class")) {
      String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      byte[] bytes = text.replace("PluginNNN", name(number)).getBytes(StandardCharsets.ISO_8859_1);
      return (Runnable) new OneClassLoader().define(bytes).getConstructor().newInstance();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
  }

  private static String name(int number) {
    return String.format(Locale.ROOT, "Plugin%03d", number % 1000);
  }

  private static final class OneClassLoader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
