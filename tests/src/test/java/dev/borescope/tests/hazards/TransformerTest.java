package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Burn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class TransformerTest {
  @Test
  void anEarlierAgentMaySetOffOurListenersWhileOurClassesLoad(@TempDir Path directory)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", BusyTransformer.class.getName());
    new JarOutputStream(Files.newOutputStream(directory.resolve("busy.jar")), manifest).close();
    List<String> agents =
        List.of("-javaagent:busy.jar", Project.agent("cpu,alloc,locks,output=app.bore"));
    Fork.Result result = Fork.run(Fork.java(Jdk.current(), directory, agents, Burn.class, "200"));

    assertThat(result.out() + result.err()).isEqualTo("started\nfinished\n");
    assertThat(Samples.read(directory.resolve("app.bore")).under("Burn.cpu").rows()).isNotEmpty();
  }
}
