package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Burn;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class NativeAccessTest {
  @OnEachJdk
  void everyRecorderWorksWhereNativeAccessAndUnsafeAreDenied(Jdk jdk, @TempDir Path directory) {
    if (jdk.feature() < 24) {
      return;
    }
    List<String> flags =
        List.of(
            "--illegal-native-access=deny",
            "--sun-misc-unsafe-memory-access=deny",
            Project.agent(
                "output=app.bore,cpu,wall,alloc,locks,time=Burn.cpu,trace=maximal=mt,methods=Burn.cpu"));
    Fork.Result result = Fork.run(Fork.java(jdk, directory, flags, Burn.class, "100"));

    assertThat(result.out() + result.err()).isEqualTo("started\nfinished\n");
    assertThat(Samples.read(directory.resolve("app.bore")).under("Burn.cpu").rows()).isNotEmpty();
  }
}
