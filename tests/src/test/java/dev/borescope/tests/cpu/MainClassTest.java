package dev.borescope.tests.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

class MainClassTest {
  private static final String MAIN = "org.shop.Main";

  @TempDir Path directory;

  @OnEachJdk
  void thatOfAModuleIsFoundWhetherItIsNamedOrNot(Jdk jdk) throws IOException {
    buildModule();
    assertThat(mainClassOf(jdk, "shop/" + MAIN, "named.bore")).isEqualTo(MAIN);
    assertThat(mainClassOf(jdk, "shop", "declared.bore")).isEqualTo(MAIN);
  }

  private void buildModule() throws IOException {
    Files.writeString(directory.resolve("module-info.java"), "module shop {}");
    Files.writeString(
        directory.resolve("Main.java"),
        "package org.shop; public class Main { public static void main(String[] args) {} }");
    run(
        "javac",
        "--release",
        "17",
        "-d",
        path("classes"),
        path("module-info.java"),
        path("Main.java"));
    run("jar", "-c", "-f", path("shop.jar"), "-e", MAIN, "-C", path("classes"), ".");
  }

  private String mainClassOf(Jdk jdk, String module, String file) {
    String agent = Project.agent("cpu,output=" + file);
    List<String> command =
        List.of(jdk.tool("java"), "-Xmx64m", agent, "-p", "shop.jar", "-m", module);
    assertThat(Fork.run(Fork.command(directory, command)).err()).isEmpty();
    return BoreReader.properties(directory.resolve(file)).getOrDefault(Bore.MAIN_CLASS, "");
  }

  private String path(String name) {
    return directory.resolve(name).toString();
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
