package dev.borescope.internal.cli.push;

import dev.borescope.internal.cli.convert.Exports;
import dev.borescope.internal.cli.input.KindNames;
import dev.borescope.internal.cli.input.Traces;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.cli.push.Receipt.State;
import dev.borescope.internal.formats.foreign.Services;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends one file at a time, and only what its receipt says the store lacks. */
final class Pusher {
  enum Outcome {
    SENT,
    SENT_BEFORE,
    /** It has no end yet. */
    OPEN,
    /** It has no samples of the kinds that are wanted. */
    EMPTY,
    FAILED,
    STOPPED
  }

  /** A failure has been explained on standard error. */
  record Result(Path file, Outcome outcome, int requests, long bytes) {}

  /**
   * @param kind null for all that have stacks
   * @param labels they win over a file's own
   * @param again whether to ignore earlier receipts
   */
  record Choices(@Nullable Kind kind, Map<String, String> labels, boolean again) {}

  private final Protocol protocol;
  private final Sender sender;
  private final Receipts receipts;
  private final Choices choices;
  private final Stop stop;

  /** The receipts that {@code --again} has cleared, so that a copy of a file still goes once. */
  private final Set<Path> cleared = new HashSet<>();

  Pusher(Protocol protocol, Sender sender, Receipts receipts, Choices choices, Stop stop) {
    this.protocol = protocol;
    this.sender = sender;
    this.receipts = receipts;
    this.choices = choices;
    this.stop = stop;
  }

  /** An {@link IOException} is of a receipt. */
  Result push(Path file) throws IOException, InterruptedException {
    boolean isGzipped = file.toString().endsWith(".gz");
    boolean isOpen =
        file.toFile().length() == 0
            || (!isGzipped && BoreReader.isRecording(file) && !BoreReader.seemsClosed(file));
    Path receiptFile;
    try {
      if (isOpen && FileSearch.mayGrow(file)) {
        return nothing(file, Outcome.OPEN);
      } else if (file.toFile().length() == 0) {
        return nothing(file, Outcome.EMPTY);
      }
      receiptFile = receipts.receiptOf(file, isOpen);
    } catch (BadInputException e) {
      return unreadable(file, e);
    }
    try (Receipt receipt = new Receipt(receiptFile, file)) {
      if (choices.again() && cleared.add(receiptFile)) {
        receipt.clear();
      }
      if (receipt.stateOf(Receipt.ALL) == State.SENT && choices.kind() == null) {
        return nothing(file, Outcome.SENT_BEFORE);
      }
      Profiles profiles;
      try {
        profiles =
            new Profiles(
                Exports.mayHaveSpans(file) ? new Timeline() : null,
                new LabelQuery(Map.of(), null, true));
        Traces.readInto(profiles, file, choices.kind());
        // Its last bytes may look like an end by chance, or it may be another tool's.
        if (!isWhole(profiles) && FileSearch.mayGrow(file)) {
          return nothing(file, Outcome.OPEN);
        }
      } catch (BadInputException e) {
        return unreadable(file, e);
      }
      return send(file, profiles, receipt);
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private Result send(Path file, Profiles profiles, Receipt receipt)
      throws IOException, InterruptedException {
    KindNames.check(choices.kind(), profiles.kinds());
    int requests = 0;
    long bytes = 0;
    boolean hasFailed = false;
    boolean hasAll = choices.kind() == null;
    boolean hasSamples = false;
    Set<String> warnings = new LinkedHashSet<>();
    for (Kind kind : profiles.kinds()) {
      if (choices.kind() == null ? !kind.hasStacks() : !kind.equals(choices.kind())) {
        continue;
      }
      Source source = labelled(profiles.of(kind).sources().get(0), file);
      for (Batch batch : Batch.of(profiles.of(kind), source, protocol)) {
        hasSamples = true;
        String what = "the " + kind.id() + " profile of " + file;
        if (receipt.stateOf(batch.id) == State.ON_ITS_WAY) {
          Terminal.error(
              what
                  + " was on its way when push was killed, and is not sent twice; if the store lacks it, use --again");
          receipt.set(batch.id, State.SENT);
        }
        if (receipt.stateOf(batch.id) == State.SENT) {
          continue;
        }
        Sender.Result answer =
            stop.isAsked()
                ? new Sender.Result(Sender.Outcome.STOPPED, "")
                : sender.send(
                    batch, is -> receipt.set(batch.id, is ? State.ON_ITS_WAY : State.UNSENT));
        if (answer.outcome() == Sender.Outcome.STOPPED) {
          return new Result(file, Outcome.STOPPED, requests, bytes);
        } else if (answer.outcome() == Sender.Outcome.REFUSED) {
          hasAll = false;
        } else {
          receipt.set(batch.id, State.SENT);
          requests++;
          bytes += batch.gzippedBody.length;
          warnings.addAll(source.warnings());
        }
        hasFailed |= answer.outcome() != Sender.Outcome.ACCEPTED;
        tell(answer, what);
      }
    }
    warnings.forEach(warning -> Terminal.error(file + ": " + warning));
    if (hasAll && hasSamples) {
      receipt.set(Receipt.ALL, State.SENT);
    }
    Outcome outcome =
        hasFailed
            ? Outcome.FAILED
            : requests > 0 ? Outcome.SENT : hasSamples ? Outcome.SENT_BEFORE : Outcome.EMPTY;
    return new Result(file, outcome, requests, bytes);
  }

  private static void tell(Sender.Result answer, String what) {
    String message = answer.message().isEmpty() ? "" : ": " + answer.message();
    if (answer.outcome() == Sender.Outcome.REFUSED) {
      Terminal.error("the store refused " + what + message);
    } else if (answer.outcome() == Sender.Outcome.PARTLY_ACCEPTED) {
      Terminal.error("the store dropped some of " + what + message);
    } else if (!message.isEmpty()) {
      Terminal.error("the store took " + what + ", with a warning" + message);
    }
  }

  /** A file without a date is as old as its last change. */
  private Source labelled(Source source, Path file) {
    Map<String, String> labels = new TreeMap<>(source.labels());
    if (Services.KEYS.stream().anyMatch(choices.labels()::containsKey)) {
      Services.KEYS.forEach(labels::remove);
    }
    labels.putAll(choices.labels());
    boolean isDated = source.start().isAfter(Instant.EPOCH);
    return source.restated(
        isDated ? source.start() : Instant.ofEpochMilli(file.toFile().lastModified()), labels);
  }

  private static boolean isWhole(Profiles profiles) {
    return profiles.kinds().stream()
        .flatMap(kind -> profiles.of(kind).sources().stream())
        .allMatch(Source::complete);
  }

  private static Result unreadable(Path file, BadInputException cause) {
    Terminal.error(String.valueOf(cause.getMessage()));
    return nothing(file, Outcome.FAILED);
  }

  private static Result nothing(Path file, Outcome outcome) {
    return new Result(file, outcome, 0, 0);
  }
}
