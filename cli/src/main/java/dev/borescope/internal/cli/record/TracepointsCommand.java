package dev.borescope.internal.cli.record;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.trace.Declaration;
import dev.borescope.internal.options.trace.J9Catalogue;
import dev.borescope.internal.options.trace.Selector;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.report.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tracepoints",
    description = "Lists the JVM's tracepoints, each with the numbers that OpenJ9 has for it.",
    footer = {
      "%nExamples:",
      "  borescope tracepoints",
      "  borescope tracepoints j9jcl.335-338 'j9mm{gclogger}'"
    })
public final class TracepointsCommand implements Runnable {
  @Parameters(
      paramLabel = "SPEC",
      description = "Only those that this selects, as after maximal=. Default: all.")
  List<String> specs = new ArrayList<>();

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public void run() {
    if (specs.stream().anyMatch(spec -> spec.startsWith("!"))) {
      throw new BadInputException("'!' only switches tracepoints off; name those to list");
    }
    List<Selector> selectors =
        (specs.isEmpty() ? List.of("all") : specs)
            .stream().flatMap(spec -> Selector.parse(spec).stream()).toList();
    for (Selector selector : selectors) {
      if (selector.application() != null) {
        throw new BadInputException(
            "'"
                + selector.application()
                + "' is not a built-in component; leave it out to list them all");
      }
    }
    List<Declaration> points =
        Tracepoints.all().stream()
            .filter(
                point -> point.canFire() && selectors.stream().anyMatch(it -> it.selects(point)))
            .toList();
    List<String> warnings =
        selectors.stream().map(Selector::warning).filter(Objects::nonNull).toList();
    if (json) {
      Terminal.result(Json.object(fields -> write(points, warnings, fields)) + "\n");
    } else {
      Terminal.result(points.isEmpty() ? "" : text(points));
      warnings.forEach(Terminal::error);
    }
  }

  private static String text(List<Declaration> points) {
    StringBuilder text = new StringBuilder(line("Tracepoint", "Type", "Level", "Text {groups}"));
    for (Declaration point : points) {
      text.append(
          line(point.id(), typeOf(point), "" + point.level(), point.text() + ' ' + braced(point)));
      for (J9Catalogue.Row row : rowsOf(point)) {
        text.append(
            line(
                "  " + row.id(),
                typeOf(row.first()),
                "" + row.first().level(),
                braced(row.first())));
      }
    }
    return text.toString();
  }

  private static String line(String id, String type, String level, String rest) {
    return String.format(Locale.ROOT, "%-18s %-14s %5s  %s", id, type, level, rest).stripTrailing()
        + '\n';
  }

  private static void write(List<Declaration> points, List<String> warnings, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart("tracepoints");
    for (Declaration point : points) {
      begin(point.id(), point, json);
      json.writeStringField("text", point.text());
      json.writeArrayFieldStart("j9");
      for (J9Catalogue.Row row : rowsOf(point)) {
        begin(row.id(), row.first(), json);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
    Json.writeTexts("warnings", warnings, json);
  }

  private static void begin(String id, Declaration point, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("id", id);
    json.writeStringField("type", typeOf(point));
    json.writeNumberField("level", point.level());
    Json.writeTexts("groups", groupsOf(point), json);
  }

  private static List<J9Catalogue.Row> rowsOf(Declaration point) {
    return J9Catalogue.rows().stream().filter(row -> row.isOf(point)).toList();
  }

  private static List<String> groupsOf(Declaration point) {
    return point.groups().isBlank() ? List.of() : List.of(point.groups().strip().split(" +"));
  }

  private static String braced(Declaration point) {
    return point.groups().isBlank() ? "" : groupsOf(point).stream().collect(joining(",", "{", "}"));
  }

  private static String typeOf(Declaration point) {
    return switch (point.type()) {
      case Declaration.ENTRY -> "entry";
      case Declaration.EXIT -> "exit";
      case Declaration.EXCEPTION -> "exception";
      case Declaration.EXCEPTION_EXIT -> "exception exit";
      case Declaration.MEMORY -> "mem";
      default -> "event";
    };
  }
}
