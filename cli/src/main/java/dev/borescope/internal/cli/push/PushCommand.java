package dev.borescope.internal.cli.push;

import dev.borescope.internal.cli.input.KindNames;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.cli.push.Pusher.Outcome;
import dev.borescope.internal.cli.push.Pusher.Result;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.options.values.Durations;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "push",
    description = "Sends recordings to a store of profiles, over OTLP or to Pyroscope.",
    footer = {
      "%nCredentials come from the environment: OTEL_EXPORTER_OTLP_HEADERS for OTLP;",
      "PYROSCOPE_BASIC_AUTH_USER and PYROSCOPE_BASIC_AUTH_PASSWORD, or",
      "PYROSCOPE_AUTH_TOKEN, and PYROSCOPE_TENANT_ID for Pyroscope.",
      "%nExamples:",
      "  borescope push app.bore --to http://collector:4318",
      "  borescope push /var/log/shop --follow --to http://pyroscope:4040/ingest"
    })
public final class PushCommand implements Callable<Integer> {
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(1);
  private static final Duration TIDY_INTERVAL = Duration.ofDays(1);
  private static final Duration USUAL_PATIENCE = Duration.ofMinutes(1);
  private static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "A recording or another tool's profile, a directory of recordings, or a quoted pattern.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--to",
      paramLabel = "URL",
      required = true,
      description =
          "The store. The protocol's path is added unless it ends in /profiles or /ingest.")
  String url = "";

  @Option(
      names = "--protocol",
      paramLabel = "otlp|pyroscope",
      description = "Default: pyroscope if the URL ends in /ingest, else otlp.")
  @Nullable Protocol protocol;

  @Option(names = "--follow", description = "Go on, and send rotated files as they close.")
  boolean follows;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      completionCandidates = KindNames.class,
      description = "Only this profile. Default: all that have stacks.")
  @Nullable Kind kind;

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "Add or replace a label; service=NAME names the service. May be repeated.")
  List<String> labels = new ArrayList<>();

  @Option(
      names = "--retry-for",
      paramLabel = "TIME",
      converter = Patience.class,
      description = "How long to try a request again. Default: 1m, or with --follow for ever.")
  @Nullable Duration patience;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where to note what was sent. Default: ~/.local/state/borescope/push.")
  @Nullable Path state;

  @Option(names = "--again", description = "Also send what was sent before.")
  boolean again;

  @Option(names = "--json", description = "Print a line of JSON for each file.")
  boolean json;

  @Override
  public Integer call() throws InterruptedException {
    Destination destination = Destination.parse(url, protocol);
    Credentials credentials = new Credentials(destination.protocol(), System.getenv());
    Map<String, String> added = new TreeMap<>();
    labels.forEach(label -> Labels.add(label, added));
    FileSearch search = new FileSearch(files, follows);
    if (credentials.hasSecrets() && destination.crossesNetworkUnencrypted()) {
      Terminal.error(
          "the credentials travel unencrypted; give an https address if the store has one");
    }
    Receipts receipts =
        new Receipts(
            state != null ? state : Receipts.defaultRoot(System.getenv()),
            destination + "\n" + credentials.account());
    try (Stop stop = new Stop()) {
      receipts.tidy();
      Duration limit = patience != null ? patience : follows ? FOR_EVER : USUAL_PATIENCE;
      Pusher pusher =
          new Pusher(
              destination.protocol(),
              new Sender(destination, credentials, limit, stop),
              receipts,
              new Pusher.Choices(kind, added, again),
              stop);
      if (!follows) {
        return pushOnce(search, pusher, stop);
      }
      Terminal.error("sending recordings to " + destination + " as they close, until Ctrl-C");
      follow(search, pusher, receipts, stop);
      return 0;
    } catch (IOException e) {
      throw new BadInputException(
          "cannot note what was sent in "
              + receipts.directory
              + " ("
              + OutputFile.reason(e)
              + "); give another --state");
    }
  }

  private int pushOnce(FileSearch search, Pusher pusher, Stop stop)
      throws IOException, InterruptedException {
    List<Path> found = search.find();
    if (found.isEmpty()) {
      throw new BadInputException(
          "no recording is in "
              + files.get(0)
              + "; check the path, or wait for some with --follow");
    }
    Set<Outcome> outcomes = new HashSet<>();
    for (Path file : found) {
      Result result = stop.isAsked() ? null : pusher.push(file);
      if (result == null || result.outcome() == Outcome.STOPPED) {
        throw new BadInputException("stopped at " + file + "; run this again to send the rest");
      }
      print(result);
      outcomes.add(result.outcome());
    }
    boolean storeHasSome =
        outcomes.contains(Outcome.SENT) || outcomes.contains(Outcome.SENT_BEFORE);
    return storeHasSome && !outcomes.contains(Outcome.FAILED) ? 0 : 1;
  }

  private void follow(FileSearch search, Pusher pusher, Receipts receipts, Stop stop)
      throws IOException, InterruptedException {
    // A file that is done with, or was refused, is looked at again only if it changes.
    Map<Path, List<Long>> settled = new HashMap<>();
    long tidied = System.nanoTime();
    do {
      List<Path> found = search.find();
      settled.keySet().retainAll(Set.copyOf(found));
      for (Path file : found) {
        List<Long> version = List.of(file.toFile().length(), file.toFile().lastModified());
        if (stop.isAsked() || version.equals(settled.get(file))) {
          continue;
        }
        // While a store is down, the agent's cap may delete what waits.
        if (Files.notExists(file)) {
          Terminal.error(file + " was deleted or moved before its turn");
          continue;
        }
        Result result = pusher.push(file);
        if (result.outcome() != Outcome.OPEN && result.outcome() != Outcome.STOPPED) {
          settled.put(file, version);
          if (result.outcome() != Outcome.SENT_BEFORE) {
            print(result);
          }
        }
      }
      if (System.nanoTime() - tidied > TIDY_INTERVAL.toNanos()) {
        receipts.tidy();
        tidied = System.nanoTime();
      }
    } while (stop.sleep(LOOK_INTERVAL));
  }

  private void print(Result result) {
    String name = Terminal.quoted(result.file().toString());
    String text =
        switch (result.outcome()) {
          case SENT ->
              "Sent "
                  + name
                  + ": "
                  + Text.size(result.bytes())
                  + " in "
                  + Text.count(result.requests(), "request")
                  + ".\n";
          case SENT_BEFORE -> "Skipped " + name + ": it was sent before; --again repeats it.\n";
          case OPEN ->
              "Skipped "
                  + name
                  + ": it has no end yet, and was written to within a minute or is still open.\n";
          case EMPTY ->
              "Skipped "
                  + name
                  + ": it has no samples"
                  + (kind == null ? "" : " of " + kind.id())
                  + ".\n";
          case FAILED, STOPPED -> "";
        };
    Json.Fields fields =
        out -> {
          out.writeStringField("file", result.file().toString());
          out.writeStringField(
              "outcome", result.outcome().name().toLowerCase(Locale.ROOT).replace('_', '-'));
          out.writeNumberField("requests", result.requests());
          out.writeNumberField("bytes", result.bytes());
        };
    Terminal.plainResult(json ? Json.object(fields) + "\n" : text);
  }

  static final class Patience implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String word) {
      return Duration.ofNanos(word.equals("0") ? 0 : Durations.parseNanos(word));
    }
  }
}
