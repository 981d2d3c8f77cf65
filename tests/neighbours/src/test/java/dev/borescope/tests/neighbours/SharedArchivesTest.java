package dev.borescope.tests.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.hazards.Tenant;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM is told to fail unless it can use its archive, which holds the classes with probes. */
class SharedArchivesTest extends NeighbourTestBase {
  private static final String LOG = "-Xlog:class+load:file=loads.txt";

  static Stream<Arguments> withAotCache() {
    return everyOrder().filter(arguments -> ((Jdk) arguments.get()[0]).feature() >= 25);
  }

  @InEveryOrder
  void classDataSharingStaysOn(Jdk jdk, Order order) throws Exception {
    runAlone(jdk, "-XX:ArchiveClassesAtExit=app.jsa");
    run(jdk, order, "-XX:SharedArchiveFile=app.jsa", "-Xshare:on", LOG);
    assertCameFromTheArchive();
  }

  @ParameterizedTest(name = "{0}, {1}", allowZeroInvocations = true)
  @MethodSource("withAotCache")
  void theAotCacheStaysOn(Jdk jdk, Order order) throws Exception {
    runAlone(jdk, "-XX:AOTCacheOutput=app.aot");
    run(jdk, order, "-XX:AOTCache=app.aot", "-XX:AOTMode=on", LOG);
    assertCameFromTheArchive();
  }

  private void assertCameFromTheArchive() throws Exception {
    assertThat(Files.readAllLines(directory.resolve("loads.txt")))
        .filteredOn(line -> line.contains(Tenant.class.getName() + " source:"))
        .singleElement()
        .asString()
        .contains("shared objects file");
  }
}
