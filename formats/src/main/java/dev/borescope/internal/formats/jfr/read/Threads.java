package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.model.ThreadIdentity.NO_ID;

import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.ThreadIdentity;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** Tells apart the threads of a file, whose chunks may come from several JVMs. */
final class Threads {
  /** The kernel's id for the first platform thread of each name and Java id. */
  private final Map<Map.Entry<String, Long>, Long> kernelIds = new HashMap<>();

  ThreadIdentity identityOf(@Nullable RecordedThread thread) {
    if (thread == null) {
      return ThreadIdentity.named(Profile.UNKNOWN_THREAD);
    }
    String given = thread.getJavaName() != null ? thread.getJavaName() : thread.getOSName();
    String name = given == null || given.isEmpty() ? ThreadIdentity.UNNAMED : given;
    long javaId = Math.max(NO_ID, thread.getJavaThreadId());
    long osId = thread.getOSThreadId();
    long kernelId = osId < 0 || osId >= ThreadIdentity.KERNEL_ID_LIMIT ? NO_ID : osId;
    boolean virtual = thread.hasField("virtual") && thread.getBoolean("virtual");
    // Every JVM has a main with the same Java id, which would make them one thread.
    boolean taken =
        !virtual
            && kernelId != NO_ID
            && kernelIds.computeIfAbsent(Map.entry(name, javaId), absent -> kernelId) != kernelId;
    return new ThreadIdentity(name, taken ? NO_ID : javaId, kernelId, virtual);
  }
}
