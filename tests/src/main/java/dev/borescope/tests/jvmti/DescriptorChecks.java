package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.thrown;

import dev.borescope.jvmti.Jvmti;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The agent's own classes, in an application that is careless with descriptors. */
public final class DescriptorChecks extends Checks {
  private static Class<?> platformClass(String name) throws ClassNotFoundException {
    return Jvmti.class.getClassLoader().loadClass("dev.borescope.internal.agent.platform." + name);
  }

  public void aFileThatTookOverARecordingsDescriptorIsNotTruncated() throws Exception {
    Class<?> type = platformClass("RecordingFile");
    Object recording = type.getMethod("create", String.class, int.class).invoke(null, "a.bore", 1);
    Object number = type.getMethod("descriptor").invoke(recording);
    Path own = Files.writeString(Path.of("orders.txt"), "precious").toRealPath();
    platformClass("Linux").getMethod("close", int.class).invoke(null, number);

    // One of the JVM's threads may have that number, or a lower one, for a moment.
    List<RandomAccessFile> opened = new ArrayList<>();
    while (!new File("/proc/self/fd/" + number).getCanonicalFile().equals(own.toFile())) {
      opened.add(new RandomAccessFile(own.toFile(), "rw"));
    }
    Method truncate = type.getMethod("truncate", long.class);
    Throwable refusal =
        thrown(InvocationTargetException.class, () -> truncate.invoke(recording, 0L));
    equal(refusal.getCause() + "", "java.io.IOException: the application closed its descriptor");
    equal(Files.readString(own), "precious");
    for (RandomAccessFile file : opened) {
      file.close();
    }
  }

  public void threadsHaveTheirKernelIdsWithNoDescriptorLeft() throws Exception {
    Thread current = Thread.currentThread();
    Object platform = platformClass("HotSpotThreads").getConstructor().newInstance();
    Method kernelIdOf = platform.getClass().getMethod("kernelIdOf", Thread.class);
    String pid = Long.toString(ProcessHandle.current().pid());
    equal(new ProcessBuilder("prlimit", "--pid", pid, "--nofile=256:").start().waitFor(), 0);

    List<FileInputStream> hoard = new ArrayList<>();
    Object found;
    try {
      while (true) {
        hoard.add(new FileInputStream("/dev/null"));
      }
    } catch (IOException noneLeft) {
      found = kernelIdOf.invoke(platform, current);
    } finally {
      for (FileInputStream stream : hoard) {
        stream.close();
      }
    }
    equal(found, threads.osThreadId(current).orElseThrow());
  }
}
