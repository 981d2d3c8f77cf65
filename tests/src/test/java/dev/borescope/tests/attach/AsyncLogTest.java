package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.workloads.Logging;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;

class AsyncLogTest extends AttachTestBase {
  @OnEachJdk
  void aLogThatIsWrittenInTheBackgroundHasItsPausesRecorded(Jdk jdk) {
    try (Fork jvm = logging(jdk, "own.log")) {
      Fork.Result result =
          borescope("attach", jvm.process().pid(), "--duration", "1s", "-o", "x.bore");

      assertThat(result.out()).as(result.err()).doesNotContain("held up");
      assertThat(borescope("report", "x.bore").out()).contains("Full collection for System.gc()");
    }
  }

  @OnEachJdk
  void oneThatIsHeldUpIsLeftAloneAndTheApplicationGoesOn(Jdk jdk) throws IOException {
    Fork.run(Fork.command(directory, List.of("mkfifo", "pipe")));
    try (RandomAccessFile unread = new RandomAccessFile(directory.resolve("pipe").toFile(), "rw");
        Fork jvm = logging(jdk, "pipe")) {
      Fork.Result result =
          borescope("attach", jvm.process().pid(), "--duration", "1s", "-o", "x.bore");

      assertThat(result.out()).as(result.err()).contains("held up");
      int before = jvm.output().length();
      await("another collection", () -> jvm.output().length() > before);
      assertThat(unread.readLine()).startsWith("[");
    }
  }

  /** The log of classes fills a pipe before the program is ready. */
  private Fork logging(Jdk jdk, String file) {
    List<String> options =
        List.of("-Xmx32m", "-Xlog:async", "-Xlog:gc*,class*=debug:file=" + file + "::filecount=0");
    return Commands.ready(Fork.java(jdk, directory, options, Logging.class));
  }
}
