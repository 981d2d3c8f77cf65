package dev.borescope.tests.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class JvmTracepointsTest {
  @TempDir Path directory;

  @OnEachJdk
  void showsTheLifeOfTheJvmUnderJ9sNames(Jdk jdk) {
    String options =
        "maximal={j9bcu,j9bcverify,j9mm,j9jit,j9decomp,j9jcl,j9scar,j9prt,j9jvmti,j9dbgtspt,j9vm}";
    // The flag makes a hot method wait for its code, so that there is some to discard.
    Fork.Result result =
        Fork.run(
            Traced.java(
                jdk,
                directory,
                options,
                List.of("-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:MaxDirectMemorySize=10m"),
                Chores.class));
    assertThat(result.exitCode()).as(result.err()).isZero();
    Traced traced = new Traced(directory, result);

    JsonValue last = Traced.last(traced.file());
    assertThat(last.texts("warnings")).isEmpty();
    assertThat(last.get("trace").get("held").fields().keySet())
        .containsAll(tracepointsOfTheJvm(jdk));
    assertThat(traced.mainEvents())
        .containsSubsequence(
            "park on null until 1",
            "write chores.txt, 55 bytes",
            "force chores.txt",
            "file operation threw java.nio.channels.ClosedChannelException()",
            "accept on socket sun.nio.ch.ServerSocketChannelImpl@",
            "write socket sun.nio.ch.SocketChannelImpl@, 44 bytes",
            "read 44 bytes",
            "Unsafe allocates 4321 bytes",
            "allocated array java.lang.Object[], 24 bytes (a sample)",
            "sleep for 3 ms",
            "sleep",
            "park on blocker for 1234 ns",
            "park",
            "> wait on Life@, timeout 60000 ms",
            "< wait on Life@, timed out: 0",
            "open life.txt",
            "write life.txt, 77 bytes",
            "close life.txt",
            "open life.txt",
            "read life.txt",
            "read 77 bytes",
            "open absent.txt",
            "created java.io.FileNotFoundException(\"absent.txt (No such file or directory)\")",
            "open threw java.io.FileNotFoundException(\"absent.txt (No such file or directory)\")",
            "accept on socket sun.nio.ch.NioSocketImpl@",
            "write socket sun.nio.ch.NioSocketImpl@, 33 bytes",
            "read 33 bytes",
            "reserve 54321 bytes for a direct buffer",
            "loaded Life$Passing with loader java.net.URLClassLoader@",
            "verified and prepared Life$Passing")
        .anyMatch(text -> text.matches("connect to (localhost|127.0.0.1):\\d+"))
        .anyMatch(text -> text.matches("load library .*/libprefs.so"));
    assertThat(Traced.texts(Traced.thread(last, "rival").list("events")))
        .containsSubsequence(
            "thread rival started",
            "> blocked on monitor Life@",
            "< entered monitor Life@",
            "thread rival ended");
    assertThat(Traced.texts(Traced.thread(last, "doomed").list("events")))
        .contains("uncaught java.lang.ArithmeticException(\"doomed\")");
    List<String> queued =
        Traced.texts(Traced.thread(last, "borescope events: borescope").list("events"));
    assertThat(queued)
        .contains("unloaded Life$Passing")
        .anyMatch(text -> text.matches("compiled \\S+ into \\d+ bytes at 0x\\p{XDigit}+"))
        .anyMatch(text -> text.matches("heap soon after: \\d+ bytes used, .*"));
    // They go to the exception buffer as well, and must still be shown once.
    assertThat(
            queued.stream()
                .filter(text -> text.startsWith("collection pause"))
                .map(text -> text.substring(17, 22)))
        .startsWith("began", "ended");
  }

  @Test
  void showsTheTrafficOfAnAgent() {
    Path jar = Project.ROOT.resolve("examples/agents/target/agent-swallowed.jar");
    Traced traced =
        Traced.run(Jdk.current(), directory, "maximal=j9jvmti,agent=" + jar, Till.class);

    assertThat(traced.mainEvents())
        .anyMatch(text -> text.matches(".*swallowed.* hears Exception\\w+"))
        .anyMatch(text -> text.matches(".*swallowed.* called \\w+: error 0"));
  }

  private static List<String> tracepointsOfTheJvm(Jdk jdk) {
    Set<Integer> later =
        Set.of(Tracepoints.VIRTUAL_START, Tracepoints.VIRTUAL_END, Tracepoints.SLEEP_DURATION);
    return IntStream.range(Tracepoints.CLASS_LOAD, Tracepoints.JVMTI_CALL)
        .filter(index -> jdk.feature() >= 21 || !later.contains(index))
        .mapToObj(index -> Tracepoints.all().get(index).id())
        .toList();
  }
}
