package dev.borescope.internal.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.recording.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A process as {@code /proc} shows it. Nothing here signals it or connects to it. */
public final class Target {
  private static final Path PROC = Path.of("/proc");
  private static final int SIGQUIT = 3;

  private final long pid;
  private final Path directory;
  private final Map<String, String> status = new HashMap<>();
  private final List<String> mappedFiles;

  private Target(long pid) throws IOException {
    this.pid = pid;
    directory = PROC.resolve(Long.toString(pid));
    for (String line : read("status").lines().toList()) {
      int colon = line.indexOf(':');
      status.put(line.substring(0, Math.max(0, colon)), line.substring(colon + 1).strip());
    }
    mappedFiles =
        read("maps")
            .lines()
            .filter(line -> line.contains(" /"))
            .map(line -> line.substring(line.indexOf(" /") + 1).replace(" (deleted)", ""))
            .distinct()
            .toList();
  }

  /** Refuses anything but a HotSpot JVM that is able to answer. */
  public static Target runningJvm(long pid) {
    Target target;
    try {
      target = new Target(pid);
    } catch (AccessDeniedException e) {
      throw new BadInputException(
          "process " + pid + " is not yours to inspect; run this as its user or as root");
    } catch (IOException e) {
      throw new BadInputException("there is no process " + pid + "; 'borescope ps' lists JVMs");
    }
    target.checkIsRunningJvm();
    return target;
  }

  /** The JVMs that the caller may inspect, without its own, by pid. */
  public static List<Target> allJvms() {
    List<Target> jvms = new ArrayList<>();
    for (long pid : numberedEntries(PROC)) {
      try {
        Target target = new Target(pid);
        if (target.libjvm().isPresent() && pid != ProcessHandle.current().pid()) {
          jvms.add(target);
        }
      } catch (IOException e) {
        // It has ended, or is another user's.
      }
    }
    jvms.sort(Comparator.comparingLong(Target::pid));
    return jvms;
  }

  public long pid() {
    return pid;
  }

  /** The pid as the process itself sees it. */
  public long innerPid() {
    List<String> pids = fields("NSpid");
    return pids.get(0).isEmpty() ? pid : Long.parseLong(pids.get(pids.size() - 1));
  }

  /** Its effective user. */
  public UserPrincipal user() {
    try {
      UserPrincipal numbered =
          FileSystems.getDefault()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName(fields("Uid").get(1));
      // Only this one has the user's name, but it is root for a process that may not dump core.
      UserPrincipal named = Files.exists(directory) ? Files.getOwner(directory) : numbered;
      return named.equals(numbered) ? named : numbered;
    } catch (IOException e) {
      throw ended();
    }
  }

  /** By a signal or a debugger. */
  public boolean isStopped() {
    return fields("State").get(0).equalsIgnoreCase("T");
  }

  public long residentBytes() {
    String kilobytes = fields("VmRSS").get(0);
    return kilobytes.isEmpty() ? 0 : 1024 * Long.parseLong(kilobytes);
  }

  public int threadCount() {
    return Integer.parseInt(fields("Threads").get(0));
  }

  /** Whether the agent's socket exists, so that nothing needs to be loaded. */
  public boolean hasAgent() {
    try (TargetDirectory tmp = TargetDirectory.open(this, "/tmp")) {
      return tmp.hasSocket(AgentConnection.socketName(this));
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Whether SIGQUIT is safe to send. It ends any process that does not handle it, and a JVM does so
   * only from some point in its start, and never under {@code -Xrs}.
   */
  boolean handlesQuit() {
    long caught = Long.parseUnsignedLong(fields("SigCgt").get(0), 16);
    return (caught & 1L << (SIGQUIT - 1)) != 0 && hasThread("Signal Dispatch");
  }

  Path root() {
    return directory.resolve("root");
  }

  long pidNamespace() throws IOException {
    return (Long) Files.getAttribute(directory.resolve("ns/pid"), "unix:ino");
  }

  /** In the process's own file system. */
  List<String> mappedFiles() {
    return mappedFiles;
  }

  Optional<String> libjvm() {
    return mappedFiles.stream().filter(file -> file.endsWith("/libjvm.so")).findFirst();
  }

  List<String> arguments() {
    return words("cmdline");
  }

  List<String> environment() {
    return words("environ");
  }

  BadInputException ended() {
    return new BadInputException("JVM " + pid + " has ended; 'borescope ps' lists those that run");
  }

  private void checkIsRunningJvm() {
    String process = fields("Tgid").get(0);
    if (!process.equals(Long.toString(pid))) {
      throw new BadInputException(pid + " is a thread of process " + process + "; give that pid");
    }
    if (fields("State").get(0).equals("Z")) {
      throw new BadInputException("process " + pid + " has ended; 'borescope ps' lists JVMs");
    }
    if (libjvm().isEmpty()) {
      throw new BadInputException(
          "process "
              + pid
              + " ("
              + status.get("Name")
              + ") is not a JVM; 'borescope ps' lists them");
    }
    if (mappedFiles.stream().anyMatch(file -> file.contains("/libj9vm"))) {
      throw new BadInputException("JVM " + pid + " is OpenJ9; Borescope needs HotSpot");
    }
    if (isStopped()) {
      throw new BadInputException(
          "JVM "
              + pid
              + " is stopped; resume it with 'kill -CONT "
              + pid
              + "', or in its debugger");
    }
  }

  private boolean hasThread(String name) {
    return numberedEntries(directory.resolve("task")).stream()
        .anyMatch(tid -> words("task/" + tid + "/comm").contains(name + "\n"));
  }

  private List<String> fields(String name) {
    return List.of(status.getOrDefault(name, "").split("\\s+", -1));
  }

  private List<String> words(String file) {
    try {
      return List.of(read(file).split("\0", -1));
    } catch (IOException e) {
      return List.of();
    }
  }

  private String read(String file) throws IOException {
    return new String(Files.readAllBytes(directory.resolve(file)), UTF_8);
  }

  private static List<Long> numberedEntries(Path parent) {
    try (Stream<Path> entries = Files.list(parent)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> Character.isDigit(name.charAt(0)))
          .map(Long::valueOf)
          .toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }
}
