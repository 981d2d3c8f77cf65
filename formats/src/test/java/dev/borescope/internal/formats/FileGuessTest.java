package dev.borescope.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileGuessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JAVA PROFILE 1.0.2~                                    | a heap dump; 'borescope heap leaks'
          FLR~~                                                  | a JFR recording; 'borescope report'
          BZh91AY                                                | packed with bzip2; unpack it first
          [0.004s][info][gc] Using G1                            | a GC log; 'borescope report'
          [0.004s][info][class,load] java.lang.Object            | a JVM's log with no collection; log with
          "main" #1 prio=5 os_prio=0 tid=0x1 nid=0x1 runnable    | a thread dump; 'borescope threads'
          x # A fatal error has been detected by the Java Runtime | a JVM's crash log; 'borescope report'
          77: Unable to open socket file /tmp/.java_pid77        | the error of a jstack or jcmd that failed; take
          <?xml version="1.0"?><verbosegc>                       | OpenJ9's GC log; only HotSpot's
          2026-03-01 10:00:00 INFO Started.                      | an application's log; try again
          a.B.c;a.B.d 12                                         | collapsed stacks; 'borescope report'
          Dear colleague,                                        | some other text; try again
          ab~cd                                                  | binary data; try again
          """)
  void saysWhatAFileSeemsToBe(String content, String expected) {
    byte[] start = content.replace('~', '\0').getBytes(ISO_8859_1);

    assertThat(FileGuess.refusal("a", start, "wanted", "try again"))
        .hasMessageStartingWith("a is not wanted, and seems to be " + expected);
  }
}
