package dev.borescope.benchmarks.incidents;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A finding is right if it has the planted cause's type, and its text, evidence, line and resource
 * together have all the answer's names. A healthy program must have no finding.
 */
final class Borescope implements Tool {
  private static final Set<String> SEARCHED = Set.of("text", "evidence", "line", "resource");

  private final String launcher;

  /** The searched fields are in {@code words}, in lower case. */
  private record Finding(String type, String text, String words) {
    boolean hasCauseOf(Program program) {
      return program.causes().stream().anyMatch(cause -> cause.type().equals(type));
    }

    List<String> missingNames(Program program) {
      return Stream.of(program.answer().names())
          .filter(
              name ->
                  Stream.of(name.toLowerCase(Locale.ROOT).split("\\|")).noneMatch(words::contains))
          .toList();
    }

    boolean answers(Program program) {
      return hasCauseOf(program) && missingNames(program).isEmpty();
    }
  }

  Borescope(Path launcher) {
    this.launcher = launcher.toString();
  }

  @Override
  public String name() {
    return "Borescope";
  }

  @Override
  public String extension() {
    return ".bore";
  }

  @Override
  public void attach(Jdk jdk, Process process, Path recording) throws IOException {
    Tool.run(
        recording,
        launcher,
        "diagnose",
        "" + process.pid(),
        "--duration",
        DURATION.toSeconds() + "s",
        "--json",
        "-o",
        recording.toString());
  }

  @Override
  public List<String> around(List<String> java, Path recording) {
    List<String> command =
        new ArrayList<>(List.of(launcher, "diagnose", "--json", "-o", recording.toString(), "--"));
    command.addAll(java);
    return command;
  }

  @Override
  public Verdict judge(Program program, Path recording) throws IOException {
    String report = Tool.run(recording, launcher, "report", recording.toString(), "--json");
    Files.writeString(Path.of(recording + ".json"), report);
    List<Finding> findings = findings(report);
    if (findings.isEmpty()) {
      return Verdict.silent(program);
    }
    Finding first = findings.get(0);
    boolean right = first.answers(program);
    String note =
        !right && first.hasCauseOf(program) ? "lacks " + first.missingNames(program) + ": " : "";
    return new Verdict(
        right,
        findings.stream().anyMatch(it -> it.answers(program)),
        first.hasCauseOf(program)
            && Stream.of(program.answer().names())
                .limit(1)
                .noneMatch(first.missingNames(program)::contains),
        first.type(),
        note + first.text());
  }

  private static List<Finding> findings(String report) throws IOException {
    try (JsonParser json = new JsonFactory().createParser(report)) {
      json.nextToken();
      for (String field; (field = json.nextFieldName()) != null; json.skipChildren()) {
        if (json.nextToken() == JsonToken.START_ARRAY && field.equals("findings")) {
          List<Finding> findings = new ArrayList<>();
          while (json.nextToken() == JsonToken.START_OBJECT) {
            findings.add(finding(json));
          }
          if (json.currentToken() == JsonToken.END_ARRAY) {
            return findings;
          }
          break;
        }
      }
    }
    throw new IOException("the report has no array of objects named findings");
  }

  private static Finding finding(JsonParser json) throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String field; (field = json.nextFieldName()) != null; ) {
      fields.put(field, strings(json));
    }
    String words =
        SEARCHED.stream()
            .map(field -> fields.getOrDefault(field, ""))
            .collect(Collectors.joining("\n"));
    return new Finding(
        fields.getOrDefault("type", "no type"),
        fields.getOrDefault("text", ""),
        words.toLowerCase(Locale.ROOT));
  }

  /** All the strings in the next value, one to a line. */
  private static String strings(JsonParser json) throws IOException {
    List<String> strings = new ArrayList<>();
    int depth = 0;
    do {
      JsonToken token = json.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (token == JsonToken.VALUE_STRING) {
        strings.add(json.getText());
      }
    } while (depth > 0);
    return String.join("\n", strings);
  }
}
