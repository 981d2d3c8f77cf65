package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.tests.attach.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way to get Borescope does the main job, away from the checkout. */
class InstallTest extends CommandTestBase {
  private static final String MAIN_JOB = "$b run -o a.bore -- java $SPIN 300 && $b report a.bore";
  private static final String COPY_JAR = "cp \"${BORESCOPE%/*}/cli/target/borescope.jar\" . && ";

  @Test
  void theTarballWorksWithNoBuildTools() throws Exception {
    String report =
        shell
            .run(
                """
                set -e
                mkdir 'my tools' bin
                tar -xf "${BORESCOPE%/*}"/cli/target/borescope-*.tar.gz -C 'my tools'
                ln -s "$PWD"/my\\ tools/*/borescope bin
                ln -s "$(command -v java)" "$(command -v dirname)" "$(command -v readlink)" bin
                ls my\\ tools/*/NOTICE.md my\\ tools/*/lib/borescope-trace.jar
                unset JAVA_HOME
                export PATH=$PWD/bin XDG_CACHE_HOME=$PWD/cache b=borescope
                LD_LIBRARY_PATH=$(echo "$PWD"/my\\ tools/*/lib) java -Xrunhprof:cpu=samples $SPIN 1
                """
                    + MAIN_JOB)
            .assertDone()
            .out();

    assertThat(report).contains("Spin.spin");
    assertThat(shell.files()).contains("java.hprof.txt").doesNotContain("cache");
  }

  @Test
  void aFreshCloneBuildsItself() throws Exception {
    assumeTrue(Files.exists(Shell.ROOT.resolve(".git")), "needs a git checkout");

    Shell.Result result =
        shell.run(
            "git clone -q \"file://${BORESCOPE%/*}\" copy && b=copy/borescope && " + MAIN_JOB);

    assertThat(result.assertDone().out()).contains("Spin.spin");
    assertThat(result.err()).containsOnlyOnce("borescope: building");
  }

  @Test
  void theJarAloneWorksAndIgnoresAnotherReleasesLibrary() throws Exception {
    String alone =
        COPY_JAR
            + "mkdir lib && echo old > lib/libborescope.so && "
            + "export XDG_CACHE_HOME=$PWD/cache b='java -jar borescope.jar' && ";

    assertThat(shell.run(alone + MAIN_JOB).assertDone().out()).contains("Spin.spin");
    shell
        .run("XDG_CACHE_HOME=/dev/null java -jar borescope.jar run -- touch ran")
        .assertOneLine(1, "XDG_CACHE_HOME");
    assertThat(shell.files()).doesNotContain("ran");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run -- true", "attach $$", "threads $$", "ps", "lib out"})
  void recordingElsewhereSaysSo(String command) throws Exception {
    shell
        .run(COPY_JAR + "java -Dos.name=FreeBSD -jar borescope.jar " + command)
        .assertOneLine(1, "recording needs Linux, and this is FreeBSD");
  }

  @Test
  void readingNeedsNoLibrary() throws Exception {
    recording("a.bore", "add", 100);
    String java = "java -Dos.arch=riscv64 -jar borescope.jar ";

    assertThat(shell.run(COPY_JAR + java + "report a.bore").assertDone().out()).contains("add");
    shell.run(java + "run -- true").assertOneLine(1, "cannot record on riscv64");
  }

  @Test
  void everyLibraryInTheJarIsRenamedAndCredited() throws IOException {
    List<String> files = entries(Path.of(Commands.JAR));
    List<String> libraries =
        files.stream()
            .filter(file -> file.startsWith("dev/borescope/shaded/"))
            .map(file -> file.split("/", -1)[3])
            .distinct()
            .toList();

    assertThat(files)
        .contains("META-INF/NOTICE.md")
        .allMatch(file -> file.matches("dev/borescope/.*|META-INF/[^/]*"));
    assertThat(Files.readString(Shell.ROOT.resolve("NOTICE.md")).toLowerCase(Locale.ROOT))
        .contains(libraries);
  }

  @ParameterizedTest
  @CsvSource({"jvmti,Jvmti", "trace,Trace", "heap,HeapDump"})
  void publicModulesHaveSourcesAndJavadoc(String module, String type) throws IOException {
    String path = "dev/borescope/" + module + "/" + type;

    assertThat(entries(attached(module, "sources"))).contains(path + ".java");
    assertThat(entries(attached(module, "javadoc")))
        .contains(path + ".html")
        .noneMatch(page -> page.contains("internal"));
  }

  private static Path attached(String module, String classifier) throws IOException {
    Path target = Shell.ROOT.resolve(module + "/target");
    try (var jars = Files.newDirectoryStream(target, "*-" + classifier + ".jar")) {
      return jars.iterator().next();
    }
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
