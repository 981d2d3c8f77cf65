package dev.borescope.internal.cli.attach;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.formats.text.JavaCommand;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What can be learnt of a JVM without its help: from the counters that it publishes in a file or,
 * under {@code -XX:-UsePerfData}, from its command line and its JDK's files.
 */
public final class JvmFacts {
  private static final int MAX_FILE_BYTES = 2 << 20;
  private static final int MAX_LIBRARY_BYTES = 32 << 20;
  private static final Pattern RELEASE_VERSION = Pattern.compile("JAVA_VERSION=\"([^\"]*)\"");

  /** A vendor may put a name of its own first. */
  private static final Pattern BUILT_VERSION =
      Pattern.compile(" JRE (?:\\([^)]{0,80}\\) )?\\((\\d[^)]{0,40})");

  private static final Pattern RELEASE = Pattern.compile("(?:1\\.)?(\\d{1,3})");

  // Offsets in the counters' file, then in one of its entries.
  private static final int BYTE_ORDER = 4;
  private static final int FIRST_ENTRY = 24;
  private static final int ENTRY_COUNT = 28;
  private static final int NAME_OFFSET = 4;
  private static final int DATA_TYPE = 12;
  private static final int DATA_OFFSET = 16;

  private final Target target;
  private final Map<String, String> counters = new HashMap<>();

  public JvmFacts(Target target) {
    this.target = target;
    String ending = "/" + target.innerPid();
    target.mappedFiles().stream()
        .filter(file -> file.contains("/hsperfdata_") && file.endsWith(ending))
        .findFirst()
        .ifPresent(file -> readTextCounters(ByteBuffer.wrap(contentOf(file, MAX_FILE_BYTES))));
  }

  /** The main class or jar. Its arguments may hold secrets, and are left out. */
  public String program() {
    String command = counters.getOrDefault("sun.rt.javaCommand", "") + ' ';
    String jar = counters.getOrDefault("java.property.java.class.path", "");
    String program =
        command.startsWith(jar + ' ') ? jar : command.substring(0, command.indexOf(' '));
    return program.isEmpty() ? programFromArguments() : program;
  }

  /** Such as {@code 21.0.4}; empty if unknown. */
  public String version() {
    String published = counters.get("java.property.java.version");
    if (published != null) {
      return published;
    }
    String release = target.libjvm().orElse("").replaceFirst("/lib/[^/]+/libjvm.so$", "/release");
    Matcher line = RELEASE_VERSION.matcher(new String(contentOf(release, MAX_FILE_BYTES), UTF_8));
    return line.find() ? line.group(1) : "";
  }

  /** Such as 8 or 21; 0 if unknown. Without counters this may read all of {@code libjvm.so}. */
  int release() {
    String version = version();
    if (version.isEmpty()) {
      byte[] library = contentOf(target.libjvm().orElse(""), MAX_LIBRARY_BYTES);
      Matcher built = BUILT_VERSION.matcher(new String(library, ISO_8859_1));
      version = built.find() ? built.group(1) : "";
    }
    Matcher release = RELEASE.matcher(version);
    return release.lookingAt() ? Integer.parseInt(release.group(1)) : 0;
  }

  /** Empty without counters. */
  Optional<Boolean> disablesAttach() {
    return Optional.ofNullable(counters.get("sun.rt.jvmCapabilities"))
        .filter(capabilities -> !capabilities.isEmpty())
        .map(capabilities -> capabilities.startsWith("0"));
  }

  private String programFromArguments() {
    Iterator<String> arguments = target.arguments().iterator();
    String launcher = arguments.hasNext() ? arguments.next() : "";
    while (("/" + launcher).endsWith("/java") && arguments.hasNext()) {
      String argument = arguments.next();
      // An argument file may name the program, and what follows it would then be its arguments.
      if (!argument.startsWith("-") || argument.startsWith("--module=")) {
        return argument.replaceFirst("^--module=", "");
      }
      if (JavaCommand.OPTIONS_WITH_A_VALUE.contains(argument) && arguments.hasNext()) {
        arguments.next();
      }
    }
    return launcher;
  }

  private void readTextCounters(ByteBuffer file) {
    try {
      file.order(file.get(BYTE_ORDER) == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
      int entry = file.getInt(FIRST_ENTRY);
      for (int left = file.getInt(ENTRY_COUNT); left > 0 && file.getInt(entry) > 0; left--) {
        if (file.get(entry + DATA_TYPE) == 'B') {
          counters.put(
              textAt(file, entry + file.getInt(entry + NAME_OFFSET)),
              textAt(file, entry + file.getInt(entry + DATA_OFFSET)));
        }
        entry += file.getInt(entry);
      }
    } catch (IndexOutOfBoundsException e) {
      // The JVM is still writing it, or it is something else. The other sources remain.
    }
  }

  private static String textAt(ByteBuffer file, int start) {
    int end = start;
    while (file.get(end) != 0) {
      end++;
    }
    return UTF_8.decode(file.slice(start, end - start)).toString();
  }

  /** Empty if it cannot be read. */
  private byte[] contentOf(String path, int maxBytes) {
    int slash = path.lastIndexOf('/');
    try (TargetDirectory parent = TargetDirectory.open(target, path.substring(0, slash + 1))) {
      return parent.read(path.substring(slash + 1), maxBytes);
    } catch (IOException e) {
      return new byte[0];
    }
  }
}
