package dev.borescope.internal.model.code;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnershipTest {
  private final StackTree stacks = new StackTree();
  private final Application application = new Application(stacks);

  @ParameterizedTest
  @CsvSource({
    "'', Main, APPLICATION",
    "'', org.shop.Cart, APPLICATION",
    "'', java.util.HashMap, JDK",
    "'', com.sun.net.httpserver.Filter, JDK",
    "'', com.sun.jna.Native, LIBRARY",
    "'', com.mchange.v2.c3p0.Pool, LIBRARY",
    "'', com.github.benmanes.caffeine.Cache, LIBRARY",
    "'', com.github.alice.Shop, APPLICATION",
    "'', kafkaesque.Trial, APPLICATION",
    "'', com.shop.shaded.netty.Channel, LIBRARY",
    "'', com.shop.deps.com.google.common.Lists, LIBRARY",
    "'', com.shop.io.netty.Handler, APPLICATION",
    "'', com.shop.Cart$$SpringCGLIB$$0, JDK",
    "'', com.shop.Cart$HibernateProxy$x1, JDK",
    "'', jdk.proxy2.$Proxy41, JDK",
    "'', com.shop.$Proxy7, JDK",
    "'', com.shop.Cart$$Lambda, JDK",
    "'', com.shop.jmh_generated.Sorts_quick_jmhTest, JDK",
    "'', com.shop.Cart$$anonfun$1, APPLICATION",
    "'', com.shop.Cart$ProxyFactory, APPLICATION",
    "com.shop.Main, org.unheardof.Parser, LIBRARY",
    "com.shop.Main, io.shop.Cart, APPLICATION",
    "com.shop.Main, com.acquired.Billing, APPLICATION",
    "io.github.alice.Main, io.github.alice.util.Text, APPLICATION",
    "io.github.alice.Main, io.github.bob.Text, LIBRARY",
    "/opt/shop-1.2.jar, org.shop.Cart, APPLICATION",
    "org.apache.cassandra.service.Daemon, org.apache.cassandra.db.Row, APPLICATION",
    "org.apache.cassandra.service.Daemon, org.apache.commons.io.IOUtils, LIBRARY",
    "server/org.elasticsearch.bootstrap.Main, org.elasticsearch.index.Shard, APPLICATION",
    "io.vertx.example.Echo, io.vertx.example.util.Runner, APPLICATION",
    "io.vertx.example.Echo, io.vertx.core.Vertx, LIBRARY",
    "org.apache.catalina.startup.Bootstrap, org.apache.catalina.startup.Catalina, LIBRARY",
    "org.apache.catalina.startup.Bootstrap, org.shop.Cart, APPLICATION",
  })
  void namesAndTheMainClassDecide(String program, String name, Owner owner) {
    application.addProgram(program);

    assertThat(application.ownership().of(name)).isEqualTo(owner);
  }

  @Test
  void theChoiceIsExactAndReplacesTheRecordings() {
    application.addProgram("com.shop.Main");
    application.addRecorded(List.of("com.shop"));
    application.choose(List.of("org.h2", "Tool"));

    assertThat(
            Stream.of("org.h2.Db", "org.h2o.Db", "com.shop.Main", "Tool$1", "Tools", "java.io.File")
                .filter(application.ownership()::isApplication))
        .containsExactly("org.h2.Db", "Tool$1");
  }

  @Test
  void stacksShowTheMainClassBehindALauncherButNotALibrarysThatItCalls() {
    add(
        "org.springframework.boot.loader.JarLauncher.main",
        "org.springframework.samples.clinic.Clinic.main",
        "org.h2.tools.Server.main");

    assertThat(application.ownership().of("org.springframework.samples.clinic.Vet"))
        .isEqualTo(Owner.APPLICATION);
    assertThat(application.ownership().of("org.springframework.web.Servlet"))
        .isEqualTo(Owner.LIBRARY);
    assertThat(application.ownership().of("org.h2.tools.Server")).isEqualTo(Owner.LIBRARY);
  }

  @Test
  void stacksShowWhoseTestsRun() {
    add(
        "org.apache.maven.surefire.booter.ForkedBooter.main",
        "jdk.internal.reflect.DirectMethodHandleAccessor.invoke",
        "org.apache.commons.csv.ParserTest.quotes");
    add("java.lang.Thread.run", "org.apache.xpath.NodeTest.execute");

    assertThat(
            Stream.of(
                    "org.apache.commons.csv.Lexer",
                    "org.apache.commons.io.IOUtils",
                    "org.apache.xpath.NodeTest")
                .filter(application.ownership()::isApplication))
        .containsExactly("org.apache.commons.csv.Lexer");
  }

  private void add(String... rootFirst) {
    stacks.add(Stream.of(rootFirst).map(OwnershipTest::frame).toList());
  }

  private static Frame frame(String name) {
    int dot = name.lastIndexOf('.');
    return new Frame(
        new Method(name.substring(0, dot), name.substring(dot + 1), "", ""), 1, FrameKind.C2);
  }

  @Test
  void aLauncherInAShortPackageClaimsItsProjectButNotWhatItShades() {
    Ownership ownership = new Ownership(List.of(), List.of("stubs.Run"));

    assertThat(ownership.isApplication("com.github.someone.stubs.Server.delay")).isTrue();
    assertThat(ownership.isApplication("stubs.jakarta.servlet.http.HttpServlet.service")).isFalse();
  }
}
