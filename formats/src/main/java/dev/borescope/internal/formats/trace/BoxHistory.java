package dev.borescope.internal.formats.trace;

import dev.borescope.internal.codecs.trace.Packer;
import dev.borescope.internal.codecs.trc.Style;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.Track;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.options.trace.Declaration;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.box.BlackBox;
import dev.borescope.internal.recording.box.Block;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.Names;
import dev.borescope.internal.recording.box.TraceRecord;
import dev.borescope.internal.recording.box.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Feeds a black box to a {@link History}, with its threads merged by time. */
public final class BoxHistory {
  private final BlackBox box;
  private final History history;
  private final Packer packer;
  private final Map<Integer, String> ids = new HashMap<>();

  /** One thread's run of records in one block. */
  private final class Run {
    final Block block;
    int position;
    @Nullable Track track;

    Run(Block block, int position) {
      this.block = block;
      this.position = position;
    }

    long time() {
      return block.words()[position + 1];
    }

    boolean isAside() {
      return block.lane() == Box.EXCEPTION_LANE;
    }

    TraceRecord take() {
      TraceRecord record = new TraceRecord(block.words(), position, box.names());
      position = block.next(position);
      return record;
    }

    boolean goesOn() {
      return position < block.limit() && Box.kind(block.words()[position]) != Box.THREAD;
    }
  }

  private BoxHistory(BlackBox box, History history) {
    this.box = box;
    this.history = history;
    packer = new Packer(box.names());
  }

  public static void feed(BlackBox box, String fileName, History history) {
    try {
      BoxHistory feeder = new BoxHistory(box, history);
      feeder.merge();
      feeder.finish(fileName);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new BadInputException(fileName + " is damaged (" + e.getMessage() + "); copy it again");
    }
  }

  /** On a tie a thread's own buffer goes before the exception buffer, which may repeat it. */
  private static int compare(Run a, Run b) {
    int order = Long.compare(a.time(), b.time());
    order = order != 0 ? order : Boolean.compare(a.isAside(), b.isAside());
    order = order != 0 ? order : Long.compare(a.block.ticket(), b.block.ticket());
    return order != 0 ? order : Integer.compare(a.position, b.position);
  }

  private void merge() {
    List<Run> runs = new ArrayList<>();
    for (Block block : box.blocks()) {
      for (int at = block.first(); at < block.limit(); at = block.next(at)) {
        if (Box.kind(block.words()[at]) == Box.THREAD) {
          runs.add(new Run(block, at));
        }
      }
    }
    PriorityQueue<Run> waiting = new PriorityQueue<>(BoxHistory::compare);
    waiting.addAll(runs);
    for (Run run; (run = waiting.poll()) != null; ) {
      do {
        step(run);
      } while (run.goesOn() && (waiting.isEmpty() || compare(run, waiting.peek()) < 0));
      if (run.goesOn()) {
        waiting.add(run);
      }
    }
  }

  private void step(Run run) {
    TraceRecord record = run.take();
    Track track = run.track;
    if (track == null) {
      run.track = history.trackOf(record.thread());
      List<Moment> entries = new ArrayList<>();
      while (run.goesOn() && (Box.flags(run.block.words()[run.position]) & Box.OPEN) != 0) {
        entries.add(momentOf(run.take()));
      }
      history.resume(
          run.track,
          box.epochNanos(record.time()),
          entries,
          record.depth(),
          record.earlierEvents());
    } else if (record.kind() == Box.THREAD_END) {
      history.end(track);
    } else if (run.isAside()) {
      history.addAside(track, momentOf(record));
    } else if (record.kind() < Box.THREAD_END) {
      history.add(track, momentOf(record));
    }
  }

  private Moment momentOf(TraceRecord record) {
    Moment.Type type =
        switch (record.kind()) {
          case Box.ENTRY, Box.POINT_ENTRY -> Moment.Type.CALL;
          case Box.EXIT -> Moment.Type.RETURN;
          case Box.THROWN -> Moment.Type.THROW;
          case Box.POINT_EXIT ->
              box.names().tracepoint(record.head()).isExceptional()
                  ? Moment.Type.THROW
                  : Moment.Type.RETURN;
          default -> Moment.Type.EVENT;
        };
    String id =
        !record.has(Box.HEAD | Box.DETAIL)
            ? ""
            : ids.computeIfAbsent(
                record.has(Box.HEAD) ? record.head() : record.detail(),
                index -> box.names().tracepoint(index).id());
    Method method = record.isMethod() ? record.method() : null;
    return new Moment(
        type, box.epochNanos(record.time()), record.depth(), id, method, () -> detailOf(record));
  }

  private Moment.Detail detailOf(TraceRecord record) {
    if (!record.isMethod()) {
      Declaration point = box.names().tracepoint(record.head());
      String mark =
          record.kind() != Box.POINT ? "" : point.isEntry() ? "> " : point.isExit() ? "< " : "";
      Style style = point.text().contains("%p") ? Style.MENDED : Style.PRINTF;
      return Moment.Detail.of(mark + packer.text(record, false, style));
    }
    if (!record.has(Box.DETAIL_DATA)) {
      return Moment.Detail.of("");
    }
    List<Value> values = record.values();
    List<String> texts = new ArrayList<>(values.stream().map(Value::source).toList());
    if (values.size() < record.expectedValues()) {
      texts.add(record.isMasked() ? Value.MASKED : "...");
    }
    boolean hasReceiver = record.kind() == Box.ENTRY && !record.isStatic() && !values.isEmpty();
    String receiver = hasReceiver ? texts.remove(0) : "";
    return new Moment.Detail(
        "", hasReceiver && values.get(0).tag() != Box.NULL ? receiver : "", texts);
  }

  private void finish(String fileName) {
    Names names = box.names();
    Map<String, String> texts = new HashMap<>();
    names
        .tracepoints()
        .forEach(
            point -> texts.put(point.id(), point.template().strip().replace("%.*s.%.*s%.*s", "")));
    boolean ended = !names.property(Box.ENDED).isEmpty();
    names.switchedOff().forEach(history::addSwitchedOff);
    for (String line : names.property(ended ? Box.COUNTS : Box.COUNTS_SO_FAR).lines().toList()) {
      String[] fields = (line + " ").split(" ", -1);
      history.addCounted(
          new History.Tally(
              fields[0], Long.parseLong(fields[1]), texts.getOrDefault(fields[0], "")));
    }
    String pid = names.property(Bore.PID);
    Source source =
        new Source(
            fileName,
            pid.isEmpty() ? 0 : Long.parseLong(pid),
            names.property(Bore.PROGRAM),
            names.property(Bore.JVM),
            Instant.EPOCH.plusNanos(box.header(Box.START_EPOCH_NANOS)),
            0,
            0,
            false,
            0,
            0,
            0,
            0,
            0,
            ended,
            box.warnings(),
            Labels.among(names.properties()));
    history.setPrinted(new History.Printed(box.header(Box.PRINTED), box.header(Box.NOT_PRINTED)));
    History.Losses losses =
        new History.Losses(box.overwritten(), box.header(Box.DROPPED), box.header(Box.NOT_OUTPUT));
    history.finish(
        source,
        losses,
        box.epochNanos(box.header(Box.HEARTBEAT)),
        box.epochNanos(box.header(Box.VIRTUAL_HORIZON)));
  }
}
