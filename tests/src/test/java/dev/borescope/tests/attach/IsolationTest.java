package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.Privileges;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** JVMs in other namespaces, and other users' JVMs. */
class IsolationTest extends AttachTestBase {
  private static final String AS_OWNER = "setpriv --reuid=54321 --regid=54321 --clear-groups ";
  private static final String AS_STRANGER = "setpriv --reuid=54322 --regid=54322 --clear-groups ";
  private static final String UNSHARE = "unshare --mount --pid --fork --mount-proc ";

  /** Other users may be unable to read the build, so they get copies. */
  @BeforeEach
  void shareFiles() throws IOException {
    Privileges.need("/bin/sh", "-c", UNSHARE + AS_OWNER + "true");
    String service = Service.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(directory.resolve(service).getParent());
    Files.copy(Project.ROOT.resolve("tests/target/classes/" + service), directory.resolve(service));
    shell("cp -r \"$0\" \"${0%/*}/lib\" . && chmod -R a+rX .", Commands.JAR);
  }

  @OnEachJdk
  void rootRecordsAnotherUsersJvmInAContainer(Jdk jdk) throws IOException {
    try (Fork container = container(jdk, "mount -t tmpfs tmpfs /tmp")) {
      long pid = jvmIn(container);
      assertRecords(pid);
      assertThat(read(Path.of("/proc/" + pid + "/maps"))).contains("/tmp/libborescope-");
      assertThat(names(Path.of("/proc/" + pid + "/root/tmp")))
          .noneMatch(name -> name.contains("libborescope") || name.contains("attach_pid"));
      assertUnharmed(container);
    }
  }

  @Test
  void theLibraryGoesElsewhereIfTmpIsNoexec() throws IOException {
    String mounts = "mount -t tmpfs -o noexec tmpfs /tmp; mount -t tmpfs tmpfs /var/tmp";
    try (Fork container = container(Jdk.current(), mounts)) {
      long pid = jvmIn(container);
      assertThat(borescope("threads", pid).out()).contains("\"worker\"");
      assertThat(borescope("ps").out()).containsPattern(pid + " +54321 .*pid 1 in its container");
      assertThat(names(Path.of("/proc/" + pid + "/root/var/tmp"))).isEmpty();
      assertUnharmed(container);
    }
  }

  @Test
  void rootDoesNotWriteThroughALinkInTheTargetsTmp() throws IOException {
    Path outside = directory.resolve("outside");
    String mounts = "mount -t tmpfs tmpfs /tmp; ln -s '" + outside + "' /tmp/.attach_pid1";
    try (Fork container = container(Jdk.current(), mounts + "; touch .attach_pid1")) {
      assertThat(borescope("threads", jvmIn(container)).out()).contains("\"worker\"");
      assertThat(outside).doesNotExist();
      assertUnharmed(container);
    }
  }

  @Test
  void onlyTheOwnerAndRootReachTheAgent() throws IOException {
    String java = Jdk.current().tool("java");
    String script = "exec " + AS_OWNER + "\"$0\" -agentpath:$PWD/lib/libborescope.so=dormant $1";
    try (Fork service = Commands.ready(script(script, java, Service.class.getName()))) {
      long pid = service.process().pid();
      String threads = "\"$0\" -XX:-UsePerfData -jar borescope.jar threads " + pid;
      assertThat(shell(AS_OWNER + threads, java).out()).contains("\"worker\"");
      assertRefused(shell(AS_STRANGER + threads, java), "not yours");
      assertRecords(pid);

      // Even with the file's mode relaxed, the agent answers only those that it trusts.
      String name = ".borescope_pid" + pid + "_";
      Path socket =
          Path.of("/tmp")
              .resolve(
                  names(Path.of("/tmp")).stream()
                      .filter(n -> n.startsWith(name))
                      .findAny()
                      .orElseThrow());
      Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
      String knock = Knock.class.getName().replace('.', '/') + ".class";
      shell("install -m 644 \"$0\" " + knock, Project.ROOT + "/tests/target/classes/" + knock);
      String ask = "\"$0\" -XX:-UsePerfData " + Knock.class.getName() + " " + socket;
      assertThat(shell(AS_OWNER + ask, java).out()).isEqualTo("answered\n");
      assertThat(shell(AS_STRANGER + ask, java).out()).isEqualTo("ignored\n");
      assertUnharmed(service);
    }
  }

  /** The JVM is pid 1 and another user's, and cannot see the command's own library. */
  private Fork container(Jdk jdk, String mounts) {
    String inside =
        "set -e; mount -t tmpfs tmpfs \"$2\"; mount --bind . /mnt; cd /mnt; "
            + mounts
            + "; exec "
            + AS_OWNER
            + "\"$0\" $1";
    List<String> command = new ArrayList<>(List.of(UNSHARE.split(" ")));
    command.addAll(List.of("/bin/sh", "-c", inside, jdk.tool("java"), Service.class.getName()));
    command.add(Project.ROOT.resolve("cli/target").toString());
    return Commands.ready(Fork.command(directory, command));
  }

  private static long jvmIn(Fork container) {
    return container.process().children().findAny().orElseThrow().pid();
  }

  private ProcessBuilder script(String script, String... arguments) {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", script));
    command.addAll(List.of(arguments));
    return Fork.command(directory, command);
  }

  private Fork.Result shell(String script, String... arguments) {
    return Fork.run(script(script, arguments));
  }
}
