package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.RequestFigures.Endpoint;
import dev.borescope.internal.report.requests.RequestFigures.Resource;
import dev.borescope.internal.report.requests.RequestFigures.Use;
import dev.borescope.internal.report.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Endpoints, statements, peers and pools as parts of the terminal's report. */
public final class RequestsText {
  private static final int USES_SHOWN = 3;

  /** An endpoint with less of a resource's time is not named. */
  private static final double NOTABLE_SHARE = 0.1;

  private RequestsText() {}

  /** The tables of one of {@link RequestFigures#KINDS}, with up to so many rows. */
  public static String of(Kind kind, RequestFigures figures, int rows) {
    if (kind.equals(Kind.REQUESTS)) {
      return endpoints(figures.endpoints(), figures.hasParts(), rows);
    } else if (kind.equals(Kind.IO)) {
      return peers(figures.resources(kind), RequestFigures.areIn(figures.profiles), rows);
    }
    List<Resource> pools = figures.resources(Kind.QUEUE);
    return kind.equals(Kind.QUEUE)
        ? pools("Pools, by the time waited for them", pools, rows)
        : statements(figures.resources(kind), rows)
            + pools(
                "Waiting for a connection",
                pools.stream().filter(Resource::hasConnections).toList(),
                rows);
  }

  private static String endpoints(List<Endpoint> all, boolean hasParts, int rows) {
    if (all.isEmpty()) {
      return "\nNo request was seen on Tomcat, Jetty, Netty, gRPC or the JDK's HttpServer.\n";
    }
    Table times =
        new Table(
            "Endpoints, by total time",
            "Requests",
            "Errors",
            "Median",
            "p99",
            "Maximum",
            "Total",
            "Endpoint");
    times.fill(
        all,
        rows,
        it -> {
          boolean any = it.count() > 0;
          long open = it.open().count();
          times.row(
              Text.number(it.count()),
              Text.number(it.errors()),
              it.percentile(50),
              it.percentile(99),
              it.percentile(100),
              any ? Text.duration(it.nanos()) : "-",
              it.name()
                  + (open == 0
                      ? ""
                      : ", and "
                          + Text.number(open)
                          + " still open, for "
                          + Table.mean(it.open().value(), open)
                          + (open > 1 ? " on average" : "")));
        });
    Table parts =
        new Table("Where their time went", cells("Mean", part -> part.heading, "Endpoint"));
    all.stream()
        .limit(rows)
        .filter(it -> hasParts && it.count() > 0)
        .forEach(
            it ->
                parts.row(
                    cells(Table.mean(it.nanos(), it.count()), it.split()::percent, it.name())));
    return times.toString() + parts;
  }

  private static String[] cells(String first, Function<Part, String> cell, String last) {
    return Stream.of(Stream.of(first), Arrays.stream(Part.values()).map(cell), Stream.of(last))
        .flatMap(it -> it)
        .toArray(String[]::new);
  }

  private static String statements(List<Resource> all, int rows) {
    Table table =
        new Table("Statements, by total time", "Time", "Calls", "Mean", "Per request", "Statement");
    return table
        .fill(
            all,
            rows,
            it -> {
              table.row(
                  Text.duration(it.nanos()),
                  Text.number(it.count()),
                  Table.mean(it.nanos(), it.count()),
                  it.perRequest() == 0 ? "-" : Text.rounded(it.perRequest()),
                  it.name());
              uses(table, "for", it.uses());
            })
        .toString();
  }

  private static String peers(List<Resource> all, boolean knowsRequests, int rows) {
    Table table =
        new Table(
            "Peers and files, by total time", "Time", "Calls", "Read", "Written", "Peer or file");
    return table
        .fill(
            all,
            rows,
            it -> {
              table.row(
                  it.nanos() == 0 ? "-" : Text.duration(it.nanos()),
                  Text.number(it.count()),
                  Text.size(it.bytesRead()),
                  Text.size(it.bytesWritten()),
                  it.name());
              if (knowsRequests || it.uses().stream().anyMatch(use -> !use.endpoint().isEmpty())) {
                uses(table, "for", it.uses());
              } else {
                it.uses().stream()
                    .filter(use -> !use.line().isEmpty())
                    .forEach(use -> table.note("    at " + use.line()));
              }
            })
        .toString();
  }

  private static String pools(String title, List<Resource> all, int rows) {
    Table table = new Table(title, "Waited", "Waits", "Mean", "In use", "Pool");
    return table
        .fill(
            all,
            rows,
            it -> {
              long used = it.holders().stream().mapToLong(Use::nanos).sum();
              table.row(
                  Text.duration(it.nanos()),
                  Text.number(it.count()),
                  Table.mean(it.nanos(), it.count()),
                  used == 0 ? "-" : Text.duration(used),
                  it.name() + (it.hasConnections() ? " (connections)" : ""));
              uses(table, "of the waiting for", it.uses());
              uses(
                  table,
                  it.hasConnections() ? "of the use held by" : "of the use running",
                  it.holders());
            })
        .toString();
  }

  private static void uses(Table table, String relation, List<Use> uses) {
    long total = uses.stream().mapToLong(Use::nanos).sum();
    uses.stream()
        .limit(USES_SHOWN)
        .filter(use -> total > 0 && use.nanos() >= NOTABLE_SHARE * total)
        .filter(use -> uses.size() > 1 || !use.endpoint().isEmpty() || !use.line().isEmpty())
        .forEach(
            use ->
                table.note(
                    "    "
                        + (use.nanos() == total
                            ? "all"
                            : Math.min(99, Math.round(100.0 * use.nanos() / total)) + "%")
                        + " "
                        + relation
                        + " "
                        + (use.endpoint().isEmpty() ? "no request" : use.endpoint())
                        + (use.line().isEmpty() ? "" : ", at " + use.line())));
  }
}
