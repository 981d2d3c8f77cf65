package dev.borescope.benchmarks.leaks;

import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Scores the first suspect of {@code borescope heap leaks} on the programs of {@code
 * com.acme.leaks}, on each JDK that suits them. Usage: {@code benchmarks/run leaks [PATTERN
 * [DIR]]}. The pattern is found in a program's class name, and the directory keeps the dumps.
 */
public final class Main {
  private static final Path TARGET = Project.ROOT.resolve("tests/incidents/target");
  private static final Path CLASSES = TARGET.resolve("classes");

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Pattern pattern = Pattern.compile(arguments.length > 0 ? arguments[0] : "");
    List<Class<?>> programs =
        programs().stream().filter(type -> pattern.matcher(type.getName()).find()).toList();
    if (programs.isEmpty()) {
      System.err.println("benchmarks/run: no program matches " + pattern);
      System.exit(2);
    }
    boolean keeps = arguments.length > 1;
    Path directory =
        keeps
            ? Files.createDirectories(Path.of(arguments[1]).toAbsolutePath())
            : Files.createTempDirectory("leaks");
    Map<String, List<Boolean>> scores = new TreeMap<>();
    for (Jdk jdk : Jdk.all()) {
      for (Class<?> program : programs) {
        Leak leak = program.getAnnotation(Leak.class);
        if (jdk.feature() >= leak.jdk()) {
          Path dump = directory.resolve(program.getSimpleName() + jdk.feature() + ".hprof");
          String set = program.getPackageName().substring(Leak.class.getPackageName().length() + 1);
          scores
              .computeIfAbsent(
                  set + (leak.value().length == 0 ? " set, healthy, " : " set, leaks, ") + jdk,
                  key -> new ArrayList<>())
              .add(score(program, jdk, dump));
          if (!keeps) {
            PathUtils.cleanDirectory(directory);
          }
        }
      }
    }
    if (!keeps) {
      Files.delete(directory);
    }
    scores.forEach(
        (group, all) ->
            System.out.printf(
                "%s: %d of %d right%n", group, all.stream().filter(it -> it).count(), all.size()));
  }

  /** Prints a row. A run that fails is wrong. */
  private static boolean score(Class<?> program, Jdk jdk, Path dump) {
    List<String> names = List.of(program.getAnnotation(Leak.class).value());
    boolean isRight = false;
    String got;
    try {
      take(program, jdk, dump);
      Optional<String> first = firstSuspect(dump);
      isRight =
          first.isEmpty()
              ? names.isEmpty()
              : !names.isEmpty() && names.stream().allMatch(first.get()::contains);
      got = first.orElse("no suspect");
    } catch (IOException | AssertionError e) {
      got = "FAILED: " + e.getMessage();
    }
    System.out.printf(
        "%s  %-16s %s  %s%n", isRight ? "right" : "WRONG", program.getSimpleName(), jdk, got);
    return isRight;
  }

  private static void take(Class<?> program, Jdk jdk, Path dump) throws IOException {
    Files.deleteIfExists(dump);
    List<String> command =
        new ArrayList<>(
            List.of(
                jdk.tool("java"),
                "-Xmx512m",
                "-XX:+HeapDumpOnOutOfMemoryError",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:HeapDumpPath=" + dump,
                "-cp",
                CLASSES + ":" + Files.readString(TARGET.resolve("classpath")).strip()));
    command.addAll(List.of(program.getAnnotation(Leak.class).flags()));
    command.addAll(List.of(Dump.class.getName(), dump.toString(), program.getName()));
    Fork.Result result = Fork.run(Fork.command(Project.ROOT, command));
    if (!Files.exists(dump)) {
      throw new IOException("no dump: " + result.err().strip());
    }
  }

  private static Optional<String> firstSuspect(Path dump) throws IOException {
    List<String> command =
        List.of(Project.LAUNCHER.toString(), "heap", "leaks", dump.toString(), "--json");
    Fork.Result result = Fork.run(Fork.command(Project.ROOT, command));
    try (JsonParser json = new JsonFactory().createParser(result.out())) {
      for (JsonToken token; (token = json.nextToken()) != null; ) {
        String place = json.getParsingContext().pathAsPointer().toString();
        if (token == JsonToken.VALUE_STRING && place.equals("/suspects/0/description")) {
          return Optional.of(json.getText());
        }
        if (token == JsonToken.END_ARRAY && place.equals("/suspects")) {
          return Optional.empty();
        }
      }
    }
    throw new IOException("no list of suspects: " + result.err().strip());
  }

  private static List<Class<?>> programs() throws IOException, ClassNotFoundException {
    List<Class<?>> programs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(CLASSES.resolve("com/acme/leaks"))) {
      for (Path file : files.toList()) {
        String path = CLASSES.relativize(file).toString();
        if (path.matches("[^$]+\\$[A-Z]\\w*\\.class")) {
          String name = path.replace(".class", "").replace('/', '.');
          programs.add(Class.forName(name, false, Main.class.getClassLoader()));
        }
      }
    }
    programs.removeIf(type -> !type.isAnnotationPresent(Leak.class));
    programs.sort(Comparator.comparing(Class::getName));
    return programs;
  }
}
