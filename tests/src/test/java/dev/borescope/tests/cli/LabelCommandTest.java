package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code --where} and {@code --by}. */
class LabelCommandTest extends CommandTestBase {
  private static final long SECOND = 1_000_000_000;
  private static final long INTERVAL = 10_000_000;
  private static final String ALL = "web1.bore web10.bore web2.bore ";

  /** Three consecutive seconds of CPU. The hosts spend 100, 200 and 300 ms of it on /pay. */
  @BeforeEach
  void writeRecordings() throws IOException {
    write("web1", 0, 10);
    write("web10", 1, 20);
    write("web2", 2, 30);
  }

  @Test
  void aRecordingThatIsLeftOutCountsNowhereAndOneThatIsKeptIsWhole() throws Exception {
    assertThat(out("report " + ALL + "--where host=WEB1"))
        .contains("1 s of CPU in 1 s (1.00 cores), 100 samples", "keeps: --where host=WEB1")
        .contains("100.0% of the process's 1 s of CPU")
        .doesNotContain("web10", "web2", "collection");
    assertThat(out("report " + ALL + "--where host=web1* --where host=none"))
        .contains("2 s of CPU in 2 s", "collection");
  }

  @Test
  void labelsOfSamplesAndOfRecordingsCombineWithTheOtherFilters() throws Exception {
    assertThat(out("report " + ALL + "--where endpoint=/pay --by host --json"))
        .contains("\"samples\":60,", "\"processCpuNanos\":0")
        .contains("{\"key\":\"host\",\"values\":[{\"name\":\"web2\",\"cpuNanos\":300000000},");
    out("convert " + ALL + "--where host=web2 --where endpoint=* --to 250ms -o x.collapsed");
    assertThat(shell.file("x.collapsed")).hasContent("shop.Cart.pay 25");
  }

  @Test
  void whatLacksTheLabelHasARowOfItsOwn() throws Exception {
    assertThat(out("report " + ALL + "--by endpoint"))
        .containsPattern("By endpoint\n +20.0% +600 ms  /pay\n +80.0% +2.4 s  \\(none\\)\n");
    assertThat(out("report web1.bore --where endpoint=")).contains("900 ms of CPU");
    assertThat(out("diff web1.bore web2.bore --by endpoint"))
        .containsPattern("\\+200 ms +100 ms +300 ms  /pay\n")
        .containsPattern("-200 ms +900 ms +700 ms  \\(none\\)\n");
  }

  @Test
  void aMistakeIsOneLineWithWhatThereIs() throws Exception {
    String keys = "nothing has the label 'hots'; give one of endpoint, host, thread";
    shell.borescope("report " + ALL + "--by hots").assertOneLine(1, keys);
    shell.borescope("diff web1.bore web2.bore --where hots=a").assertOneLine(1, keys);
    shell
        .borescope("convert " + ALL + "--where host=web -o x.pb.gz")
        .assertOneLine(1, "host is web1 | web10 | web2");
    shell.borescope("report web1.bore --where endpoint=pay").assertOneLine(1, "endpoint is /pay");
    shell.borescope("report web1.bore --where host").assertOneLine(2, "is not KEY=PATTERN");
  }

  @Test
  void aKindThatOnlyTheFileDescribesIsFoundByName() throws Exception {
    Kind sent =
        new Kind("sent", "network writes", Kind.Unit.BYTES, Kind.Shape.INSTANT, "write", "peer");
    try (OutputStream out = Files.newOutputStream(shell.file("x.bore"))) {
      BoreWriter writer = new BoreWriter(out);
      writer.sample(Sample.of(sent.withoutStacks(), 0, "main", 0, "db1", 1, 2000));
      writer.sample(Sample.of(sent.withoutStacks(), 0, "main", 0, "db2", 1, 5000));
      writer.sample(Sample.of(Kind.CPU, 0, "main", 0, "", 1, INTERVAL));
      writer.end();
    }
    shell
        .borescope("report x.bore --where peer=db1")
        .assertOneLine(1, "nothing of the cpu profile; use --kind sent");
    assertThat(out("report x.bore --kind sent --where peer=db1"))
        .contains("2 kB of network writes");
    assertThat(out("diff x.bore x.bore --kind sent"))
        .contains("network writes profile stayed at 7 kB");
    shell.borescope("report x.bore --kind snet").assertOneLine(2, "native, sent");
  }

  private String out(String arguments) throws Exception {
    return shell.borescope(arguments).assertDone().out();
  }

  private void write(String host, int second, int paying) throws IOException {
    try (OutputStream out = Files.newOutputStream(shell.file(host + ".bore"))) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.START, Long.toString((3600 + second) * SECOND));
      writer.property(Bore.intervalKey(Kind.CPU), Long.toString(INTERVAL));
      writer.property(Labels.PROPERTY_PREFIX + "host", host);
      writer.method(1, new Method("shop.Cart", "pay", "()V", "Cart.java"));
      writer.frame(1, 7, FrameKind.C2);
      writer.stack(0, 0);
      ThreadIdentity thread = ThreadIdentity.named("main");
      for (int sample = 0; sample < 100; sample++) {
        LabelSet labels = LabelSet.EMPTY.with("endpoint", sample < paying ? "/pay" : "");
        writer.sample(new Sample(Kind.CPU, sample * INTERVAL, thread, 1, labels, 1, INTERVAL));
      }
      if (second > 0) {
        writer.pause(new Pause("", 0, SECOND / 2, 1, SECOND / 2, "G1 full collection", "", 0, 0));
      }
      writer.progress(SECOND, SECOND, 0);
      writer.end();
    }
  }
}
