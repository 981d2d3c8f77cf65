package dev.borescope.tests.jvmti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A program that has only the API's jar beside its own classes. */
@SharesMachine
class PlainProgramTest {
  private static final String START = "prepared\ntrue\n2\nmain\n";

  @TempDir Path directory;

  @OnEachJdk
  void oneCallOpensAnEnvironmentAndLeavesNoFile(Jdk jdk) throws IOException {
    Fork.Result result = run(jdk, "-Djava.io.tmpdir=" + directory);

    assertThat(result.out()).startsWith(START).contains("only at load", "capabilities=all");
    assertThat(result.err())
        .isEqualTo(
            "borescope: jvmti: no class named shop/PlainProgram was prepared; there is "
                + PlainProgram.class.getName()
                + "\n");
    assertThat(directory).isEmptyDirectory();
  }

  @OnEachJdk
  void capabilitiesCanBeNamedAtLoad(Jdk jdk) {
    String named = Project.agent("capabilities=pop_frame,GENERATE_FIELD_MODIFICATION_EVENTS");

    assertThat(run(jdk, named).out()).isEqualTo(START + "3 to 2 in sell\n");
    assertThat(directory).isEmptyDirectory();
  }

  @OnEachJdk
  void itWorksBesideARecording(Jdk jdk) {
    Fork.Result result = run(jdk, Project.agent("cpu,alloc,locks,output=app.bore"));

    assertThat(result.out()).startsWith(START);
    assertThat(result.exitCode()).isZero();
  }

  private Fork.Result run(Jdk jdk, String option) {
    Path jar = Project.ROOT.resolve("jvmti/target/borescope-jvmti-0.1.0.jar");
    String classPath = Project.locationOf(PlainProgram.class) + ":" + jar;
    List<String> options =
        List.of(
            option,
            "-Xmx64m",
            "-Xcheck:jni",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            classPath);
    return Fork.run(Fork.java(jdk, directory, options, PlainProgram.class));
  }
}
