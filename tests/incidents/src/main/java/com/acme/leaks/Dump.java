package com.acme.leaks;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Runs programs of the corpus and dumps the heap: {@code Dump FILE CLASS...}. Also their tools. */
public final class Dump {
  private Dump() {}

  public static void main(String[] arguments) throws Exception {
    int status = 1;
    try {
      for (int at = 1; at < arguments.length; at++) {
        Method run = Class.forName(arguments[at]).getDeclaredMethod("run");
        run.setAccessible(true);
        run.invoke(null);
      }
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(arguments[0], !Boolean.getBoolean("garbage"));
      status = 0;
    } catch (ReflectiveOperationException e) {
      System.err.println(e.getCause() == null ? e : e.getCause());
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  /** Counts down, and never returns. */
  public static void hang(CountDownLatch arrived) {
    arrived.countDown();
    while (true) {
      LockSupport.park();
    }
  }

  public static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Runs some code in a thread of that name, to its end. */
  public static void in(String name, Runnable code) throws InterruptedException {
    Thread thread = new Thread(code, name);
    thread.start();
    thread.join();
  }

  /** A loader that defines the corpus's classes again, as for one deployment of an application. */
  public static URLClassLoader deployment() {
    URL classes = Dump.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader());
  }

  /** Makes an object of a class as another loader defines it. */
  public static Object create(ClassLoader loader, Class<?> type)
      throws ReflectiveOperationException {
    return loader.loadClass(type.getName()).getConstructor().newInstance();
  }

  /** Sends requests, with no cookies, to a server of this JVM's. Each path ends in a number. */
  public static void get(int port, String path, int times) throws IOException {
    for (int each = 0; each < times; each++) {
      try (InputStream body =
          URI.create("http://127.0.0.1:" + port + path + each).toURL().openStream()) {
        body.readAllBytes();
      }
    }
  }
}
