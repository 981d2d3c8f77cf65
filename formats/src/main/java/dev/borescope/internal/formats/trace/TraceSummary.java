package dev.borescope.internal.formats.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.codecs.trc.Style;
import dev.borescope.internal.codecs.trc.TextBuffer;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.codecs.trc.TrcHeader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The head of OpenJ9's formatted text: the JVM, its options and its threads. */
public final class TraceSummary {
  private static final String INDENT = "        ";
  private static final List<String> FAMILIES =
      List.of("Unknown", "x86", "S390", "Power", "IA64", "S390X", "AMD64", "RISCV", "AArch64");
  private static final List<String> SUBTYPES =
      List.of(
          "i486",
          "i586",
          "Pentium II",
          "Pentium III",
          "Merced",
          "McKinley",
          "PowerRS",
          "PowerPC",
          "GigaProcessor",
          "ESA",
          "Pentium IV",
          "T-Rex",
          "Opteron",
          "RV64G",
          "Armv8-A");
  private static final List<String> CLOCKS =
      List.of(
          "Sequence Counter",
          "Special",
          "RDTSC Timer",
          "AIX Timer",
          "MFSPR Timer",
          "MFTB Timer",
          "STCK Timer",
          "J9 timer");

  private final TextBuffer out = new TextBuffer();
  private final TrcFile file;
  private final FormatOptions options;

  private TraceSummary(TrcFile file, FormatOptions options) {
    this.file = file;
    this.options = options;
  }

  public static String of(TrcFile file, FormatOptions options) {
    TraceSummary summary = new TraceSummary(file, options);
    summary.appendHeader();
    summary.appendThreads();
    return summary.out.toString();
  }

  private void appendHeader() {
    TrcHeader header = file.header();
    TrcHeader.Processor processor = header.processor();
    out.append("                Trace Summary\n\nService level:\n");
    line(header.jvm());
    out.append("\nJVM startup options:\n");
    for (String option : header.jvmOptions()) {
      out.append(TraceLines.escaped(option) + "\n");
    }
    out.append(header.jvmOptions().isEmpty() ? "" : "\n");
    out.append("Processor information:\n");
    line("Arch family:         " + named(FAMILIES, processor.family()));
    line("Processor Sub-type:  " + named(SUBTYPES, processor.subtype()));
    line("Num Processors:      " + processor.count());
    line("Big Endian:          " + processor.bigEndian());
    line("Word size:           " + processor.wordBits());
    line("Using Trace Counter: " + named(CLOCKS, header.clock()));
    out.append("\nTrace activation information::\n");
    for (String option : header.traceOptions()) {
      line(option);
    }
    out.append("\nTrace file header:\n" + INDENT + "JVM start time: ");
    new TimeColumn(file.clock(), options.offsetMinutes(), options.dated())
        .append(out, header.startTicks());
    out.appendAscii('\n');
    line("Generations:    " + header.generations());
    line("Pointer size:   " + header.platform().pointerSize());
  }

  /** OpenJ9's order is that of hash tables filled one entry at a time. */
  private void appendThreads() {
    Map<Long, Set<String>> threads = new HashMap<>();
    for (Map.Entry<Long, List<String>> thread : file.threads().entrySet()) {
      Set<String> names = new HashSet<>();
      for (String name : thread.getValue()) {
        names.add(shown(name));
      }
      threads.put(thread.getKey(), names);
    }
    int digits = 2 * file.header().platform().pointerSize();
    out.append("\nActive threads\n");
    for (Map.Entry<Long, Set<String>> thread : threads.entrySet()) {
      boolean reused = thread.getValue().size() > 1;
      out.append(INDENT + "0x");
      out.appendHex(thread.getKey(), digits);
      out.append(reused ? "  (id reused)\n" : "");
      for (String name : thread.getValue()) {
        out.repeat(' ', reused ? INDENT.length() + digits + 4 : 2);
        out.append(TraceLines.escaped(name) + "\n");
      }
    }
    out.append("\n\n");
  }

  private void line(String text) {
    out.append(INDENT + TraceLines.escaped(text) + "\n");
  }

  private String shown(String text) {
    return options.style() == Style.OPENJ9 ? new String(text.getBytes(UTF_8), US_ASCII) : text;
  }

  private static String named(List<String> names, int code) {
    return code >= 0 && code < names.size() ? names.get(code) : "Unknown";
  }
}
