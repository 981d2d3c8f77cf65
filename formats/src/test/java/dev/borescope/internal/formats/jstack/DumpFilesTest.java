package dev.borescope.internal.formats.jstack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.SharedSamples;
import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each format, and the ways in which logs keep it. {@code SavedDumpsTest} has real dumps. */
class DumpFilesTest {
  private static final String JSTACK =
      """
      77:
      2026-03-01 10:00:09
      Full thread dump OpenJDK 64-Bit Server VM (17.0.2+8 mixed mode):

      "a" #1 prio=5 os_prio=0 cpu=1.00ms elapsed=9.00s tid=0x1 nid=0x1 waiting for monitor entry
         java.lang.Thread.State: BLOCKED (on object monitor)
      \tat shop.Cart.add(Cart.java:1)
      \t- waiting to lock <0x20> (a shop.Tax)
      \t- locked <0x10> (a shop.Cart)

      "b" #2 prio=5 os_prio=0 cpu=1.00ms elapsed=9.00s tid=0x2 nid=0x2 waiting for monitor entry
         java.lang.Thread.State: BLOCKED (on object monitor)
      \tat shop.Tax.rate(Tax.java:2)
      \t- waiting to lock <0x10> (a shop.Cart)
      \t- locked <0x20> (a shop.Tax)

      JNI global refs: 4, weak refs: 0
      """;

  private static final String JDK_5 =
      """
      Full thread dump Java HotSpot(TM) Client VM (1.5.0_06-b05 mixed mode):

      "a" prio=1 tid=0x08 nid=0x1 waiting for monitor entry [0xa0..0xa1]
              at shop.Cart.add(Cart.java:1)
              - waiting to lock <0x20> (a shop.Tax)
              - locked <0x10> (a shop.Cart)

      "b" daemon prio=1 tid=0x09 nid=0x2 waiting for monitor entry [0xb0..0xb1]
              at shop.Tax.rate(Tax.java:2)
              - waiting to lock <0x10> (a shop.Cart)
              - locked <0x20> (a shop.Tax)

      "VM Thread" prio=1 tid=0x0a nid=0x3 runnable
      """;

  private static final String PLAIN =
      """
      77
      2026-03-01T10:00:09.123456789Z
      25+36

      #1 "a" virtual BLOCKED 2026-03-01T10:00:09.2Z
          at app//shop.Cart.add(Cart.java:1)
          - locked <shop.Cart@10>
          - waiting to lock <shop.Tax@20>

      #2 "b" BLOCKED 2026-03-01T10:00:09.3Z
          at shop@1.0/shop.Tax.rate(Tax.java:2)
          - locked <shop.Tax@20>
          - waiting to lock <shop.Cart@10>
      """;

  private static final String JSON =
      """
      {
        "threadDump": {
          "processId": "77",
          "threadContainers": [{"owner": null, "threads": [
            {"tid": "1", "name": "a", "state": "BLOCKED", "blockedOn": "shop.Tax@20",
             "stack": ["shop.Cart$$Lambda\\/0x01.run(Unknown Source)", "app\\/\\/shop.Cart.add(Cart.java:1)"],
             "monitorsOwned": [{"depth": 1, "locks": [null, "shop.Cart@10"]}], "later": {"a": [1]}},
            {"tid": 2, "name": "b", "state": "BLOCKED", "blockedOn": "shop.Cart@10",
             "stack": ["shop.Tax.rate(Tax.java:2)"],
             "monitorsOwned": [{"depth": 0, "locks": ["shop.Tax@20"]}]}
          ]}]
        }
      }
      """;

  private static final String JAVACORE =
      """
      0SECTION       TITLE subcomponent dump routine
      1TIDATETIME    Date: 2026/03/01 at 10:00:09:123
      0SECTION       THREADS subcomponent dump routine
      3XMTHREADINFO      "a" J9VMThread:0x0100, omrthread_t:0x1, java/lang/Thread:0x2, state:B, prio=5
      3XMJAVALTHREAD            (java/lang/Thread getId:0x1, isDaemon:false)
      3XMTHREADBLOCK     Blocked on: shop/Tax@0x0020 Owned by: "b" (J9VMThread:0x0200, java/lang/Thread:0x3)
      4XESTACKTRACE                at shop/Cart.add(Cart.java:1(Compiled Code))
      5XESTACKTRACE                   (entered lock: shop/Cart@0x0010, entry count: 1)
      3XMTHREADINFO      Anonymous native thread
      3XMTHREADINFO1            (native thread ID:0x9, native priority: 0x0, native policy:UNKNOWN)
      3XMTHREADINFO      "b" J9VMThread:0x0200, omrthread_t:0x4, java/lang/Thread:0x3, state:B, prio=5
      3XMJAVALTHREAD            (java/lang/Thread getId:0x2, isDaemon:false)
      3XMTHREADBLOCK     Blocked on: shop/Cart@0x0010 Owned by: "a" (J9VMThread:0x0100, java/lang/Thread:0x2)
      4XESTACKTRACE                at shop/Tax.rate(Tax.java:2)
      0SECTION       CLASSES subcomponent dump routine
      """;

  private static final String OLD_JAVACORE =
      """
      0SECTION       TITLE subcomponent dump routine
      3LKMONOBJECT       shop/Cart@00000010/0000001C: Flat locked by "a" (0x0100), entry count 1
      3LKWAITER                "b" (0x0200)
      3LKMONOBJECT       shop/Tax@00000020/0000002C: owner "b" (0x0200), entry count 1
      3LKWAITER                "a" (0x0100)
      3XMTHREADINFO      "a" TID:0x0100, j9thread_t:0x1, state:B, prio=5
      3XMTHREADINFO1            (native thread ID:0x1, native priority:0x5, native policy:UNKNOWN)
      4XESTACKTRACE          at shop/Cart.add(Cart.java:1)
      3XMTHREADINFO      "b" TID:0x0200, j9thread_t:0x2, state:B, prio=5
      3XMTHREADINFO1            (native thread ID:0x2, native priority:0x5, native policy:UNKNOWN)
      4XESTACKTRACE          at shop/Tax.rate(Tax.java:2)
      0SECTION       CLASSES subcomponent dump routine
      """;

  static Stream<String> formats() {
    return Stream.of(JSTACK, JDK_5, PLAIN, JSON, JAVACORE, OLD_JAVACORE);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void everyFormatGivesTheSameDeadlockHoweverALogKeptIt(String text) throws IOException {
    SavedDump clean = read(text).get(0);
    assertThat(clean.complete()).isTrue();
    assertThat(clean.dump().deadlocks()).containsExactly(List.of(1L, 2L));
    assertThat(clean.dump().threads().stream().map(JavaThread::stack))
        .containsExactly(
            List.of("shop.Cart.add(Cart.java:1)"), List.of("shop.Tax.rate(Tax.java:2)"));

    Random random = new Random(1);
    List<UnaryOperator<String>> logs =
        List.of(
            line -> line + "\r",
            line -> line + "\n",
            line -> line.replace(' ', '\u00A0'),
            line -> "2026-03-01T10:00:09." + random.nextInt(100_000) + "Z stdout F " + line,
            line -> "Mar  1 10:00:09 web1 java[77]: " + line.replace("\t", "#011"),
            line ->
                "\033[36mweb_1  |\033[0m "
                    + line
                    + (line.contains("Cart.java")
                        ? "\ndb_1 | \tat x.Y.z(Y.java:1)".repeat(text.equals(JSON) ? 0 : 1)
                        : ""),
            line ->
                "{\"log\":\""
                    + line.replace("\\", "\\\\").replace("\"", "\\\"").replace("\t", "\\t")
                    + "\\n\",\"stream\":\"stdout\"}");
    for (UnaryOperator<String> log : logs) {
      String kept = text.lines().map(log).collect(joining("\n", "INFO order #7 \"x\"\n", "\n"));
      assertThat(read(kept + kept).stream().map(SavedDump::dump))
          .as(kept)
          .containsExactly(clean.dump(), clean.dump());
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aCutAtAnyPlaceGivesWhatIsBeforeIt(String text) throws IOException {
    for (int length = 0; length < text.length(); length++) {
      for (SavedDump dump : read(text.substring(0, length))) {
        assertThat(dump.dump().threads().get(0).name()).isEqualTo("a");
        // The plain format has no mark at its end.
        assertThat(dump.complete() && !text.equals(PLAIN) ? dump.dump().deadlocks().size() : 1)
            .isOne();
      }
    }
  }

  @Test
  void jsonOnOneLineMayBeLongerThanAnyLineOfALog() throws IOException {
    String padded = JSON.replace("\n", "").replace("\"later\"", " ".repeat(3 << 20) + "\"later\"");
    assertThat(read(padded).get(0).dump()).isEqualTo(read(JSON).get(0).dump());
  }

  @Test
  void anExceptionThatIsLoggedAmidADumpIsNoPartOfAStack() throws IOException {
    String mixed =
        JSTACK.replace("\n\"b\"", "\njava.io.IOException: no\n\tat x.Y.z(Y.java:1)\n\"b\"");
    assertThat(read(mixed).get(0).dump().threads()).isEqualTo(read(JSTACK).get(0).dump().threads());
  }

  @ParameterizedTest
  @CsvSource({
    "jstack8.txt, 10, ''",
    "jstack11-deadlock.txt, 11, main Thread-0",
    "jstack7-crlf.txt, 2, ''",
    "jstack25-three-deadlocks.txt, 35, DeadlockThread-A DeadlockThread-B/DeadlockCandidate-A DeadlockCandidate-B/DeadlockThread-A DeadlockThread-B DeadlockThread-C",
    "kill3-in-log-jdk5.txt, 12, ''",
    "jcmd.json, 8, ''",
    "javacore-ibm6.txt, 5, ''"
  })
  void publicSamples(String name, int threads, String deadlocks) throws IOException {
    ThreadDump dump =
        read(Files.readString(SharedSamples.folder("formats").resolve(name), ISO_8859_1))
            .get(0)
            .dump();
    Map<Long, String> names =
        dump.threads().stream().collect(toMap(JavaThread::id, JavaThread::name));
    assertThat(names).hasSize(threads);
    assertThat(
            dump.deadlocks().stream()
                .map(it -> it.stream().map(names::get).collect(joining(" ")))
                .collect(joining("/")))
        .isEqualTo(deadlocks);
  }

  private static List<SavedDump> read(String text) throws IOException {
    DumpFiles files = new DumpFiles();
    files.read("a", new StringReader(text));
    return files.found();
  }
}
