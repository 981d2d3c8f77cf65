package dev.borescope.tests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;

/** This JVM's resident memory that no file backs, in a form that shows a leak. */
public final class ResidentMemory {
  public static final String OPTION = "-XX:NativeMemoryTracking=summary";

  private ResidentMemory() {}

  /**
   * Leaves out what {@code malloc} holds free, and the compilers' arenas: one compilation by C2
   * moves those by 20 MB. Needs {@link #OPTION}.
   */
  public static long kilobytes() throws IOException, JMException {
    Diagnostics.run("systemTrimNativeHeap");
    String tracked = Diagnostics.run("vmNativeMemory", "summary");
    String status = Files.readString(Path.of("/proc/self/status"));
    return number(status, "RssAnon:\\s+(\\d+)")
        - committed(tracked, "Compiler")
        - committed(tracked, "Arena Chunk");
  }

  /** The summary omits a part that is under a kilobyte. */
  private static long committed(String tracked, String part) {
    return number(tracked, part + " \\(reserved=\\d+KB, committed=(\\d+)KB");
  }

  private static long number(String text, String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    return found.find() ? Long.parseLong(found.group(1)) : 0;
  }
}
