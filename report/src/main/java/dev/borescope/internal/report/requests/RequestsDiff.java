package dev.borescope.internal.report.requests;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.RequestFigures.Endpoint;
import dev.borescope.internal.report.requests.RequestFigures.Resource;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Endpoints and statements before and after. It compares what one request or call costs, so the two
 * recordings need not have had the same load.
 */
public final class RequestsDiff {
  private static final int ROWS = 12;

  /** A part of a request's time must have at least this much of its change to be named. */
  private static final double NOTABLE_SHARE = 0.5;

  private record Pair<T>(String name, @Nullable T before, @Nullable T after) {}

  private final List<Pair<Endpoint>> endpoints;
  private final List<Pair<Resource>> statements;
  private final boolean hasParts;

  public RequestsDiff(RequestFigures before, RequestFigures after) {
    hasParts = before.hasParts() && after.hasParts();
    endpoints = pair(ended(before), ended(after), Endpoint::name, Endpoint::nanos, Endpoint::count);
    statements =
        pair(
            before.resources(Kind.SQL),
            after.resources(Kind.SQL),
            Resource::name,
            Resource::nanos,
            it -> it.perRequest() == 0 ? it.count() : Math.round(it.count() / it.perRequest()));
  }

  public String text() {
    Table requests =
        new Table(
            "Endpoints, before and after",
            "Requests",
            "Errors",
            "Median",
            "p99",
            "Mean",
            "Endpoint");
    requests.fill(
        endpoints,
        ROWS,
        it ->
            requests.row(
                both(it, one -> Text.number(one.count())),
                both(it, one -> Text.number(one.errors())),
                both(it, one -> one.percentile(50)),
                both(it, one -> one.percentile(99)),
                both(it, one -> Table.mean(one.nanos(), one.count())),
                it.name + (hasParts ? cause(it.before, it.after) : "")));
    Table calls =
        new Table("Statements, before and after", "Calls", "Per request", "Mean", "Statement");
    calls.fill(
        statements,
        ROWS,
        it ->
            calls.row(
                both(it, one -> Text.number(one.count())),
                both(it, one -> one.perRequest() == 0 ? "-" : Text.rounded(one.perRequest())),
                both(it, one -> Table.mean(one.nanos(), one.count())),
                it.name));
    return requests.toString() + calls;
  }

  /** Writes into the object that is open. */
  public void writeFields(JsonGenerator json) throws IOException {
    write("endpoints", endpoints, one -> fields -> RequestsJson.writeFields(one, fields), json);
    write("statements", statements, one -> fields -> RequestsJson.writeFields(one, fields), json);
  }

  private static <T> void write(
      String field, List<Pair<T>> pairs, Function<T, Json.Fields> fields, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Pair<T> pair : pairs) {
      json.writeStartObject();
      json.writeStringField("name", pair.name);
      for (String side : List.of("before", "after")) {
        T one = side.equals("before") ? pair.before : pair.after;
        if (one != null) {
          json.writeObjectFieldStart(side);
          fields.apply(one).write(json);
          json.writeEndObject();
        }
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static List<Endpoint> ended(RequestFigures figures) {
    return figures.endpoints().stream().filter(it -> it.count() > 0).toList();
  }

  /** By the time that the change in one's cost would make at the load that both had. */
  private static <T> List<Pair<T>> pair(
      List<T> before,
      List<T> after,
      Function<T, String> name,
      ToLongFunction<T> nanos,
      ToLongFunction<T> load) {
    Map<String, T> earlier = before.stream().collect(Collectors.toMap(name, it -> it));
    Map<String, T> later = after.stream().collect(Collectors.toMap(name, it -> it));
    ToDoubleFunction<Pair<T>> change =
        it -> {
          if (it.before == null || it.after == null) {
            return nanos.applyAsLong(requireNonNull(it.before == null ? it.after : it.before));
          }
          double first = Math.max(1, load.applyAsLong(it.before));
          double second = Math.max(1, load.applyAsLong(it.after));
          return Math.abs(
                  nanos.applyAsLong(it.after) / second - nanos.applyAsLong(it.before) / first)
              * Math.min(first, second);
        };
    return Stream.concat(earlier.keySet().stream(), later.keySet().stream())
        .distinct()
        .map(it -> new Pair<T>(it, earlier.get(it), later.get(it)))
        .sorted(Comparator.comparingDouble(change).reversed().thenComparing(Pair::name))
        .toList();
  }

  private static <T> String both(Pair<T> pair, Function<T, String> cell) {
    String before = pair.before == null ? "-" : cell.apply(pair.before);
    String after = pair.after == null ? "-" : cell.apply(pair.after);
    return before.equals(after) ? before : before + " -> " + after;
  }

  /** Names the part behind a change in the mean of a fifth or more. */
  private static String cause(@Nullable Endpoint before, @Nullable Endpoint after) {
    if (before == null || after == null) {
      return "";
    }
    long change = after.nanos() / after.count() - before.nanos() / before.count();
    for (Part part : Part.values()) {
      long own = after.split().of(part) / after.count() - before.split().of(part) / before.count();
      if (Math.abs(change) >= before.nanos() / before.count() / 5
          && (double) own / change > NOTABLE_SHARE) {
        return ": " + Text.duration(Math.abs(own)) + (own > 0 ? " more " : " less ") + part.phrase;
      }
    }
    return "";
  }
}
