package dev.borescope.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.heap.analysis.Growth;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.report.heap.HeapPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The pages of a real JVM's dumps, taken before and after its sessions grew. */
class HeapPageTest extends InBrowsers {
  private static final String PROGRAM =
      """
      package shop;
      import com.sun.management.HotSpotDiagnosticMXBean;
      import java.lang.management.ManagementFactory;
      import java.util.*;
      public class Logins {
        static final Map<Integer, Session> OPEN = new HashMap<>();
        record Session(String token, int visits, long[] history) {}
        public static void main(String[] dumps) throws Exception {
          for (String dump : dumps) {
            for (int i = 0; i < 1000; i++) {
              OPEN.put(OPEN.size(), new Session("sesame-" + i, 98765432, new long[1000]));
            }
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(dump, true);
          }
        }
      }
      """;

  private static Heap earlier;
  private static Heap later;

  @BeforeAll
  static void dump(@TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Logins.java"), PROGRAM);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-d", folder.toString(), source.toString()))
        .isZero();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process program =
        new ProcessBuilder(java, "-Xmx64m", "-cp", ".", "shop.Logins", "a.hprof", "b's copy.hprof")
            .directory(folder.toFile())
            .start();
    assertThat(program.waitFor()).isZero();
    earlier = new OpenOptions(folder.resolve("a.hprof"), 1, null, Progress.NONE).open();
    later = new OpenOptions(folder.resolve("b's copy.hprof"), 1, null, Progress.NONE).open();
  }

  @Test
  void itOpensOnTheSuspectAndLeadsToObjectsAndBackToTheirRoots() throws IOException {
    openHeap(false);
    assertThat(text(".finding.followed")).contains("shop.Logins.OPEN", "2,000 entries");
    assertThat(text("#inspector h2")).startsWith("java.util.HashMap 0x");

    find("#inspector .fields button", "Logins$Session").sendKeys(Keys.ENTER);
    assertThat(texts("#inspector .fields li")).contains("visits (int)", "history long[] 8.02 kB");
    assertThat(text("#inspector")).contains("Values are left out. Write the page with --values");
    assertThat(text("#inspector .path")).startsWith("root").contains("OPEN HashMap");
    assertThat(Files.readString(page())).doesNotContain("sesame", "98765432");

    String session = text("#inspector");
    find("#inspector .path button", "class Logins").click();
    assertThat(text("#inspector h2")).startsWith("class shop.Logins");
    back();
    load(browser.getCurrentUrl());
    assertThat(text("#inspector")).isEqualTo(session);
  }

  @Test
  void theCommandForAnObjectCanBePastedIntoAShell() throws IOException {
    openHeap(false);

    assertThat(text("#inspector")).contains("borescope heap object 'b'\\''s copy.hprof' 0x");
  }

  @Test
  void valuesAppearOnRequest() throws IOException {
    openHeap(true);
    show("classes");
    find("#classes-table input").sendKeys("Session");
    assertThat(rows("classes")).singleElement().asString().startsWith("shop.Logins$Session 2,000");
    choose("classes", "Session");

    assertThat(text("#inspector")).contains("token \"sesame-", "visits 98765432", "may be secrets");
  }

  @Test
  void searchFindsAStaticField() throws IOException {
    openHeap(false);
    press(Keys.ESCAPE);
    show("classes");
    press("/", "Logins.OPEN", Keys.ENTER);

    assertThat(text("#status")).startsWith("shop.Logins.OPEN: java.util.HashMap");
  }

  @Test
  void aComparisonHasTheSameFrameAndLeadsToWhatGrew() throws IOException {
    Growth growth = Growth.of(earlier, later, HeapPage.ROWS);
    open(out -> new HeapPage(later, List.of(), false).writeTo(out, "a to b", growth), "");
    assertThat(text(".finding.followed")).contains("under shop.Logins.OPEN", "from 1,000 to 2,000");
    assertThat(text("#inspector .path")).contains("OPEN HashMap");
    assertThat(rows("changes")).anyMatch(it -> it.startsWith("shop.Logins$Session 1,000 2,000"));

    String before = find("html").getCssValue("background-color");
    find("#theme").click();
    assertThat(find("html").getCssValue("background-color")).isNotEqualTo(before);
  }

  private void openHeap(boolean showsValues) throws IOException {
    HeapPage page = new HeapPage(later, List.of(), showsValues);
    open(out -> page.writeTo(out, page.suspects(null)), "");
  }
}
