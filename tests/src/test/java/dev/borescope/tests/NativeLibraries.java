package dev.borescope.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.nio.file.Path;
import java.util.List;

/** Builds the libraries in {@code src/test/c}. */
public final class NativeLibraries {
  private NativeLibraries() {}

  public static Path compile(Jdk jdk, Path directory, String name) {
    Path library = directory.resolve("lib" + name + ".so");
    Path include = jdk.home().resolve("include");
    String source = Project.ROOT.resolve("tests/src/test/c/" + name + ".c").toString();
    Fork.Result result =
        Fork.run(
            Fork.command(
                directory,
                List.of(
                    "cc",
                    "-shared",
                    "-fPIC",
                    "-I" + include,
                    "-I" + include + "/linux",
                    "-o",
                    library.toString(),
                    source)));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return library;
  }
}
