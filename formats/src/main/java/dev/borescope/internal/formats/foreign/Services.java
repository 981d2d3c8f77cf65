package dev.borescope.internal.formats.foreign;

import dev.borescope.internal.model.Source;
import java.util.List;
import java.util.Objects;

/** Stores file each profile under the name of a service. */
public final class Services {
  /** The keys of the labels that give that name, in order of preference. */
  public static final List<String> KEYS = List.of("service.name", "service_name", "service");

  private Services() {}

  /** Without such a label it is the program's name, or else OpenTelemetry's for none. */
  public static String nameOf(Source source) {
    String program = source.program().substring(source.program().lastIndexOf('/') + 1);
    return KEYS.stream()
        .map(source.labels()::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(
            program.isEmpty() ? "unknown_service:java" : program.replaceFirst("(?<=.)\\.jar$", ""));
  }
}
