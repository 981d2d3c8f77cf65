package dev.borescope.benchmarks.incidents;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program of the corpus, as its annotations describe it. */
record Program(Class<?> main, Answer answer, Scenario scenario) {
  private static final Path TARGET = Project.ROOT.resolve("tests/incidents/target");
  private static final Path CLASSES = TARGET.resolve("classes");

  @Scenario
  private static final class Defaults {}

  /** In the order of their causes, with the healthy ones last. */
  static List<Program> all() throws IOException, ClassNotFoundException {
    List<Program> programs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(CLASSES)) {
      for (Path file : files.toList()) {
        String path = CLASSES.relativize(file).toString();
        if (path.endsWith(".class") && !path.contains("$")) {
          String name = path.replace(".class", "").replace('/', '.');
          Class<?> type = Class.forName(name, false, Program.class.getClassLoader());
          if (type.isAnnotationPresent(Answer.class)) {
            Class<?> described = type.isAnnotationPresent(Scenario.class) ? type : Defaults.class;
            programs.add(
                new Program(
                    type,
                    type.getAnnotation(Answer.class),
                    described.getAnnotation(Scenario.class)));
          }
        }
      }
    }
    programs.sort(Comparator.comparingInt(Program::rank).thenComparing(Program::name));
    return programs;
  }

  static String classPath() throws IOException {
    return CLASSES + ":" + Files.readString(TARGET.resolve("classpath")).strip();
  }

  String name() {
    return main.getSimpleName();
  }

  List<Cause> causes() {
    return List.of(answer.causes());
  }

  boolean isHealthy() {
    return causes().isEmpty();
  }

  String expected() {
    return isHealthy()
        ? "healthy"
        : causes().stream().map(Cause::type).collect(Collectors.joining("|"));
  }

  private int rank() {
    return isHealthy() ? Integer.MAX_VALUE : List.of(Cause.values()).indexOf(causes().get(0));
  }
}
