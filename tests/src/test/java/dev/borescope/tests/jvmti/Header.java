package dev.borescope.tests.jvmti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JDK's own {@code jvmti.h} declares. */
final class Header {
  private final String text;

  Header(Jdk jdk) throws IOException {
    text = Files.readString(jdk.home().resolve("include/jvmti.h"));
  }

  List<String> functions() {
    return all("jvmtiError \\(JNICALL \\*(\\w+)\\) \\(jvmtiEnv\\* env[,)]");
  }

  List<String> events() {
    return all("\\n +jvmtiEvent(\\w+) \\1;");
  }

  /** The number in the comment above the member of a table that this pattern finds. */
  String numberOf(String member) {
    Matcher entry = Pattern.compile("/\\* +(\\d+) : .*\\*/\\n.*" + member).matcher(text);
    assertThat(entry.find()).as(member).isTrue();
    return entry.group(1);
  }

  List<String> capabilities() {
    return all("unsigned int can_(\\w+) : 1;");
  }

  /** Each as {@code NAME = CODE}. */
  List<String> errors() {
    return all("JVMTI_ERROR_(?!NONE|MAX)(\\w+ = \\d+)");
  }

  private List<String> all(String pattern) {
    List<String> found =
        Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
    assertThat(found).hasSizeGreaterThan(30);
    return found;
  }
}
