package dev.borescope.tests.jvmti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class ExamplesTest {
  private static final String SHOP = Shop.class.getName();
  private static final String USUAL_OUTPUT =
      "integer overflow\ntotal 70, we are open\nwe are open\n";

  @TempDir Path directory;

  private static String agent(String name, String options) {
    return "agent="
        + Project.ROOT.resolve("examples/agents/target/agent-" + name + ".jar")
        + "="
        + options;
  }

  private Fork.Result run(Jdk jdk, String... agents) {
    return Fork.run(
        Fork.java(
            jdk,
            directory,
            List.of("-Xcheck:jni", Project.agent(String.join(",", agents))),
            Shop.class));
  }

  private static int lineOf(String code) throws IOException {
    Path source = Project.ROOT.resolve("tests/src/main/java/" + SHOP.replace('.', '/') + ".java");
    return Files.readAllLines(source).stream().map(String::strip).toList().indexOf(code) + 1;
  }

  @OnEachJdk
  void fourAgentsWatchOneProgramWithoutChangingIt(Jdk jdk) throws IOException {
    int write = lineOf("total += taxed;");
    Fork.Result result =
        run(
            jdk,
            agent("log-line", SHOP + ":" + write),
            agent("field-writers", SHOP + ".total"),
            agent("swallowed", SHOP),
            agent("instances", Shop.Order.class.getName()));

    String sell = SHOP + ".sell(Shop.java:" + write + ")";
    assertThat(result.out()).isEqualTo(USUAL_OUTPUT);
    assertThat(result.err().replaceAll("\\d+ bytes", "N bytes").lines())
        .containsExactly(
            sell + " {order=Order[price=3], taxed=30}",
            SHOP + ".total = 30, was 0",
            "\tat " + sell,
            "\tat "
                + SHOP
                + ".main(Shop.java:"
                + lineOf("sell(new Order(Integer.parseInt(price)));")
                + ")",
            SHOP
                + ".main(Shop.java:"
                + lineOf("} catch (NumberFormatException ignored) {")
                + ") swallows java.lang.NumberFormatException: For input string: \"oops\"",
            sell + " {order=Order[price=4], taxed=40}",
            "1 live " + Shop.Order.class.getName(),
            "  Order[price=4], N bytes");
    assertThat(directory).as("with only agents named, nothing is recorded").isEmptyDirectory();
  }

  @OnEachJdk
  void everySecondCallFails(Jdk jdk) {
    Fork.Result result = run(jdk, agent("inject-fault", SHOP + ".tax:2"));
    assertThat(result.out()).contains("total 30,");
    assertThat(result.err()).isEmpty();
  }

  @OnEachJdk
  void aRecompiledClassIsSwappedIn(Jdk jdk) throws IOException {
    Path file = directory.resolve(SHOP.replace('.', '/') + ".class");
    Files.createDirectories(file.getParent());
    List<String> options =
        List.of("-Xcheck:jni", Project.agent(agent("hot-swap", directory.toString())));
    try (Fork fork = new Fork(Fork.java(jdk, directory, options, Shop.class, "wait"))) {
      fork.awaitOutput("we are open");
      Path next =
          Files.write(
              directory.resolve("next"),
              ClassFiles.patch(ClassFiles.of(Shop.class), "we are open", "we are shut"));
      Files.move(next, file);
      assertThat(fork.await().out()).endsWith("we are open\nwe are shut\n");
    }
  }

  @Test
  void eachIsUnderSixtyLines() throws IOException {
    try (Stream<Path> files = Files.walk(Project.ROOT.resolve("examples/agents/src/main/java"))) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSize(6)
          .allSatisfy(
              file -> assertThat(Files.readAllLines(file)).as("%s", file).hasSizeLessThan(60));
    }
  }
}
