package dev.borescope.internal.agent.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.borescope.internal.agent.platform.FileClaims;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.PlainName;
import dev.borescope.internal.agent.platform.RecordingFile;
import dev.borescope.internal.options.FileNames;
import java.io.IOException;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;

/** The dumps that need the JDK's management modules. Each returns its file's full name. */
final class JdkDumps {
  private JdkDumps() {}

  static String heap(String name) throws IOException {
    // The name stays relative, since the locale may not spell the directory's.
    String path = name;
    for (int attempt = 1; FileClaims.exists(path); attempt++) {
      path = FileNames.alternative(name, Linux.pid(), attempt);
    }
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(path, false);
    return PlainName.inFull(path);
  }

  /** The text is VisualVM's likeness of jstack's, which {@code borescope threads} reads. */
  static String threads(String name) throws IOException {
    StringBuilder text = new StringBuilder(Dumps.expand("%dT%t"));
    // As 2026-01-02T14:00:00. The JDK's formatter could fail to initialise in a full heap.
    text.insert(13, ':').insert(11, ':').insert(6, '-').insert(4, '-');
    text.append("Z\nFull thread dump ").append(System.getProperty("java.vm.name"));
    text.append(" (").append(System.getProperty("java.vm.version")).append(' ');
    text.append(System.getProperty("java.vm.info")).append("):\n\n");
    for (ThreadInfo thread : ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)) {
      appendThread(text, thread);
    }
    try (RecordingFile file = RecordingFile.create(name, Linux.pid())) {
      file.write(text.toString().getBytes(UTF_8));
      return PlainName.inFull(file.toString());
    }
  }

  private static void appendThread(StringBuilder text, ThreadInfo thread) {
    text.append('"').append(thread.getThreadName()).append("\" - Thread t@");
    text.append(thread.getThreadId());
    text.append("\n   java.lang.Thread.State: ").append(thread.getThreadState());
    StackTraceElement[] frames = thread.getStackTrace();
    for (int depth = 0; depth < frames.length; depth++) {
      text.append("\n\tat ").append(frames[depth]);
      if (depth == 0 && thread.getLockInfo() != null) {
        appendWait(text, thread, frames[0]);
      }
      for (MonitorInfo monitor : thread.getLockedMonitors()) {
        if (monitor.getLockedStackDepth() == depth) {
          appendLock(text, "locked ", monitor);
        }
      }
    }
    text.append("\n\n   Locked ownable synchronizers:");
    for (LockInfo lock : thread.getLockedSynchronizers()) {
      appendLock(text, "", lock);
    }
    text.append(thread.getLockedSynchronizers().length == 0 ? "\n\t- None\n\n" : "\n\n");
  }

  private static void appendWait(StringBuilder text, ThreadInfo thread, StackTraceElement top) {
    boolean isBlocked = thread.getThreadState() == Thread.State.BLOCKED;
    if (!isBlocked && !top.getMethodName().equals("park")) {
      // In Object.wait, it does not wait for whoever has the monitor now.
      appendLock(text, "waiting on ", thread.getLockInfo());
      return;
    }
    appendLock(text, isBlocked ? "waiting to lock " : "parking to wait for ", thread.getLockInfo());
    if (thread.getLockOwnerName() != null) {
      text.append(" owned by \"").append(thread.getLockOwnerName());
      text.append("\" t@").append(thread.getLockOwnerId());
    }
  }

  private static void appendLock(StringBuilder text, String relation, LockInfo lock) {
    text.append("\n\t- ").append(relation);
    text.append('<').append(Integer.toHexString(lock.getIdentityHashCode()));
    text.append("> (a ").append(lock.getClassName()).append(')');
  }
}
