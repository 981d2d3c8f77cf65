package dev.borescope.tests.heap;

import static dev.borescope.tests.VisualVmReader.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.VisualVmReader;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code heap redact}, on dumps of {@link Secretive}. */
class RedactTest extends HeapTestBase {
  private static final String ACCOUNT = Secretive.class.getName() + "$Account";

  /** Each secret in each form that a dump gives it, with a character for each byte. */
  private static final List<String> SECRETS =
      Stream.of(
              Secretive.TEXT.getBytes(ISO_8859_1),
              Secretive.TEXT.getBytes(UTF_16BE),
              Secretive.WIDE_TEXT.getBytes(UTF_16LE),
              Secretive.WIDE_TEXT.getBytes(UTF_8),
              ByteBuffer.allocate(8).putLong(Secretive.LONG).array(),
              ByteBuffer.allocate(4).putInt(Secretive.INT).array(),
              ByteBuffer.allocate(8).putDouble(Secretive.DOUBLE).array())
          .map(bytes -> new String(bytes, ISO_8859_1))
          .toList();

  @OnEachJdk
  void noSecretStaysAndVisualVmFindsTheSameObjects(Jdk jdk) throws Exception {
    workload(jdk, "-Xmx100m", Secretive.class, "a.hprof");
    byte[] secret = Secretive.TEXT.getBytes(UTF_8);
    ByteBuffer extra = ByteBuffer.allocate(10 + 2 * secret.length);
    extra.put((byte) 0x77).putInt(0).putInt(secret.length).put(secret).put((byte) 0).put(secret);
    Path copy = Files.copy(directory.resolve("a.hprof"), directory.resolve("extra.hprof"));
    Files.write(copy, extra.array(), APPEND);
    heap("redact extra.hprof -o b.hprof");

    assertThat(secretsIn("a.hprof")).isEqualTo(SECRETS);
    assertThat(secretsIn("b.hprof")).isEmpty();
    assertThat(Files.getPosixFilePermissions(directory.resolve("b.hprof")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(directory.toFile().list()).hasSize(3);
    try (VisualVmReader visualVm = new VisualVmReader()) {
      Object before = visualVm.open(directory.resolve("a.hprof"));
      Object after = visualVm.open(directory.resolve("b.hprof"));
      for (String total : List.of("getTotalLiveInstances", "getTotalLiveBytes")) {
        assertThat(call(call(after, "getSummary"), total))
            .isEqualTo(call(call(before, "getSummary"), total));
      }
      List<?> accounts = (List<?>) call(call(after, "getJavaClassByName", ACCOUNT), "getInstances");
      assertThat(accounts).hasSize(Secretive.ACCOUNTS);
      assertThat(call(accounts.get(0), "getValueOfField", "card")).isEqualTo(0L);
      assertThat(call(call(accounts.get(0), "getValueOfField", "history"), "getLength"))
          .isEqualTo(1000);
      assertThat(call(accounts.get(0), "getNearestGCRootPointer")).isNotNull();
    }
  }

  @Test
  void questionsGetTheSameAnswersOrNone() {
    workload(Jdk.current(), "-Xmx100m", Secretive.class, "a.hprof");
    heap("redact a.hprof -o b.hprof.gz");

    for (String question : List.of("classes %s -n 9999", "threads %s -n 99", "leaks %s")) {
      assertThat(text(question.formatted("b.hprof.gz")))
          .startsWith("Warning: The dump is redacted")
          .endsWith("\n\n" + text(question.formatted("a.hprof")).replace("a.hprof", "b.hprof.gz"));
    }
    assertThat(text("threads b.hprof.gz -n 99")).contains(Secretive.THREAD);
    assertThat(text("waste b.hprof.gz"))
        .contains("Duplicate strings: not known", "Duplicate arrays: not known")
        .endsWith(text("waste a.hprof").replaceFirst("(?s).*(Empty collections)", "$1"));
    JsonValue string = heap("object b.hprof.gz Secretive.TEXT");
    assertThat(string.fields()).containsKey("object").doesNotContainKey("text");
  }

  @Test
  void noFileIsReplaced() throws IOException {
    Path dump = Files.writeString(directory.resolve("a.hprof"), "first");
    Files.writeString(directory.resolve("other.hprof"), "second");
    Files.createLink(directory.resolve("hard"), dump);
    Files.createSymbolicLink(directory.resolve("soft"), dump);
    for (String output : List.of("./a.hprof", "hard", "soft", "other.hprof")) {
      Fork.Result result = Fork.run(command("heap redact a.hprof -o " + output));
      assertThat(result.exitCode()).isEqualTo(1);
      assertThat(result.err()).hasLineCount(1).contains("cannot write " + output);
    }
    assertThat(dump).hasContent("first");
    assertThat(directory.resolve("other.hprof")).hasContent("second");
  }

  private String text(String arguments) {
    return succeed(command("heap " + arguments));
  }

  private List<String> secretsIn(String file) throws IOException {
    return SECRETS.stream()
        .filter(Files.readString(directory.resolve(file), ISO_8859_1)::contains)
        .toList();
  }
}
