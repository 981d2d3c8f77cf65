package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.cli.Shell.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a copy of the launcher in a tiny project, with stand-ins for Maven and Java. */
@SharesMachine
class LauncherTest {
  private Shell shell;

  @BeforeEach
  void layOutProject(@TempDir Path temporary) throws Exception {
    shell = new Shell(temporary);
    shell
        .run(
            """
            set -e
            mkdir -p bin 'a project/cli/src/main' 'a project/cli/src/test'
            cp "$BORESCOPE" 'a project'
            ln -s '../a project/borescope' bin/borescope
            for tool in dirname readlink find flock mkdir touch mv rm sleep; do
              printf '#!/bin/sh\\nexec %s "$@"\\n' "$(command -v $tool)" > bin/$tool
            done
            printf '#!/bin/sh\\necho ran\\n' | tee bin/java > bin/cc
            cat > bin/mvn <<'END'
            #!/bin/sh
            echo maven
            [ ! -e ../fail ] || exit 1
            sleep 0.3
            mkdir -p cli/target/lib examples/target
            touch cli/target/borescope.jar cli/target/lib/libborescope.so examples/target/a.jar
            END
            chmod +x bin/*
            cd 'a project'
            mkdir -p examples/agents/src native
            touch pom.xml cli/pom.xml examples/agents/pom.xml cli/src/main/A.java native/build.sh
            find . -exec touch -t 202001010000 {} +
            """)
        .assertDone();
  }

  @Test
  void buildsOnceForTwoCallersAndOnlyOnStandardError() throws Exception {
    Result both = launch("borescope & borescope; wait");

    assertThat(both.out()).isEqualTo("ran\nran\n");
    assertThat(both.err()).containsOnlyOnce("maven");
    assertThat(launch("touch 'a project/cli/src/test/T.java'; borescope").err()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "touch a*/cli/src/main/A.java",
        "rm a*/cli/src/main/A.java",
        "rm a*/*/*/lib/*.so",
        "touch a*/native/build.sh"
      })
  void buildsAgainAfterAChange(String change) throws Exception {
    launch("borescope").assertDone();

    assertThat(launch(change + "; borescope").assertDone().err()).contains("maven");
  }

  @Test
  void aFailedBuildRunsNothing() throws Exception {
    Result failed = launch("touch fail; borescope");

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("the build failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "mvn", "cc"})
  void aMissingToolGetsOneLine(String tool) throws Exception {
    launch("rm bin/" + tool + "; borescope").assertOneLine(1, "cannot find " + tool);
  }

  private Result launch(String script) throws Exception {
    return shell.run("unset JAVA_HOME; PATH=$PWD/bin; " + script);
  }
}
