package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;

import dev.borescope.jvmti.Jvmti;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** The agent's own classes, in an application that is careless with descriptors. */
public final class DescriptorChecks extends Checks {
  private static Class<?> platformClass(String name) throws ClassNotFoundException {
    return Jvmti.class.getClassLoader().loadClass("dev.borescope.internal.agent.platform." + name);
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
