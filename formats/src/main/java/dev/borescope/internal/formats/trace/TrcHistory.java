package dev.borescope.internal.formats.trace;

import dev.borescope.internal.codecs.trace.Packer;
import dev.borescope.internal.codecs.trace.TrcExport;
import dev.borescope.internal.codecs.trc.Catalogue;
import dev.borescope.internal.codecs.trc.Catalogues;
import dev.borescope.internal.codecs.trc.Events;
import dev.borescope.internal.codecs.trc.Site;
import dev.borescope.internal.codecs.trc.Style;
import dev.borescope.internal.codecs.trc.Tracepoint;
import dev.borescope.internal.codecs.trc.TracepointType;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.Tracepoints;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Feeds a {@code .trc} file, OpenJ9's or ours, to a {@link History}. */
public final class TrcHistory {
  private static final Method UNNAMED = new Method("", "(not recorded)", "", "");

  private final History history;
  private final Events events;

  /** By the id of a buffer that threads share: whose events it has at present. */
  private final Map<Long, Long> contexts = new HashMap<>();

  private final Map<Long, ThreadIdentity> threads = new HashMap<>();

  /** By thread: its last method event, whose values may follow as a tracepoint of their own. */
  private final Map<Long, MethodDetail> awaitingValues = new HashMap<>();

  private static final class MethodDetail implements Supplier<Moment.Detail> {
    String receiver = "";
    @Nullable List<String> values;

    @Override
    public Moment.Detail get() {
      return new Moment.Detail("", receiver, values);
    }
  }

  private TrcHistory(History history, Events events) {
    this.history = history;
    this.events = events;
  }

  /** Throws {@link BadInputException}. */
  public static void feed(Path path, History history) {
    try (TrcFile file = TrcFile.open(path)) {
      Catalogue catalogue = CatalogueFiles.read(Catalogues.find(file.paths()));
      catalogue.addMissing(methodTrace());
      Events events = file.events(catalogue, true, id -> true);
      TrcHistory feeder = new TrcHistory(history, events);
      file.threads()
          .forEach(
              (id, names) ->
                  feeder.threads.put(
                      id, new ThreadIdentity(names.get(0), id, ThreadIdentity.NO_ID, false)));
      while (events.next()) {
        feeder.add();
      }
      List<String> warnings = new ArrayList<>(events.warnings());
      Site.warningOf(
              events.sites().stream().filter(site -> !site.id().startsWith("dg.")),
              "put the J9TraceFormat.dat and OMRTraceFormat.dat of the file's JVM beside it.")
          .ifPresent(warnings::add);
      if (!file.isOrdered()) {
        warnings.add(
            "The file has wrapped, so each thread's earlier events and outer calls may be missing.");
      }
      Instant start = Instant.ofEpochMilli(file.header().startMillis());
      Source source =
          new Source(
              path.toString(),
              0,
              "",
              file.header().jvm().strip(),
              start,
              0,
              0,
              false,
              0,
              0,
              0,
              0,
              !file.isCutOff(),
              warnings);
      history.finish(source, History.Losses.NONE, 0, 0);
    }
  }

  /** Its numbers are the same in every J9, so method trace needs no catalogue. */
  private static Catalogue methodTrace() {
    Catalogue catalogue = new Catalogue();
    Tracepoints.all()
        .subList(0, Tracepoints.METHOD_POINTS)
        .forEach(point -> catalogue.add(Packer.catalogued(point)));
    catalogue.add(TrcExport.CONTEXT);
    return catalogue;
  }

  private void add() {
    Tracepoint point = events.site().tracepoint();
    boolean own = point.component().equals("dg");
    if (own && point.number() == TrcExport.CONTEXT_CHANGE) {
      if (!events.values().isEmpty() && events.values().get(0) instanceof Long id) {
        contexts.put(events.threadId(), id);
      }
      return;
    }
    ThreadIdentity thread = thread();
    MethodDetail previous = awaitingValues.remove(thread.javaId());
    boolean ofMethod = point.component().equals("mt");
    if (own && point.number() == TrcExport.THREAD_END) {
      history.end(history.trackOf(thread));
    } else if (ofMethod && (point.type().isEntry() || point.type().isExit())) {
      addMethod(thread, point);
    } else if (!ofMethod || previous == null || !attachValues(previous, point.number())) {
      String text = events.text(Style.MENDED).strip();
      boolean unreadable =
          !events.site().isCatalogued() && text.chars().anyMatch(c -> c < ' ' || c == '\uFFFD');
      Moment.Detail detail = Moment.Detail.of(unreadable ? "(not in any catalogue)" : text);
      add(thread, Moment.Type.EVENT, null, () -> detail);
    }
  }

  private ThreadIdentity thread() {
    Long context = contexts.get(events.threadId());
    if (context != null) {
      boolean virtual = events.threadName().equals(TrcExport.CARRIED);
      ThreadIdentity known = virtual ? null : threads.get(context);
      return known != null ? known : new ThreadIdentity("", context, ThreadIdentity.NO_ID, virtual);
    }
    ThreadIdentity known = threads.get(events.threadId());
    if (known == null || !known.name().equals(events.threadName())) {
      known =
          new ThreadIdentity(events.threadName(), events.threadId(), ThreadIdentity.NO_ID, false);
      threads.put(known.javaId(), known);
    }
    return known;
  }

  private void addMethod(ThreadIdentity thread, Tracepoint point) {
    List<Object> name = events.values();
    Method method =
        name.size() < 3
            ? UNNAMED
            : new Method(
                name.get(0).toString().replace('/', '.'),
                name.get(1).toString(),
                name.get(2).toString(),
                "");
    Moment.Type type =
        point.type().isEntry()
            ? Moment.Type.CALL
            : point.type() == TracepointType.EXIT ? Moment.Type.RETURN : Moment.Type.THROW;
    MethodDetail detail = new MethodDetail();
    awaitingValues.put(thread.javaId(), detail);
    add(thread, type, method, detail);
  }

  private void add(
      ThreadIdentity thread,
      Moment.Type type,
      @Nullable Method method,
      Supplier<Moment.Detail> detail) {
    Moment moment =
        new Moment(
            type, events.epochNanos(), Moment.UNKNOWN_DEPTH, events.site().id(), method, detail);
    if (events.threadId() == 0) {
      history.addAside(history.trackOf(thread), moment);
    } else {
      history.add(history.trackOf(thread), moment);
    }
  }

  /** J9 stores a call's arguments as one text, which cannot be taken apart safely. */
  private boolean attachValues(MethodDetail detail, int number) {
    boolean hasReceiver =
        number == Tracepoints.METHOD_ARGUMENTS || number == Tracepoints.STRING_ARGUMENTS;
    if (!hasReceiver
        && number != Tracepoints.STATIC_ARGUMENTS
        && number != Tracepoints.RETURN_VALUE
        && number != Tracepoints.THROWN_VALUE) {
      return false;
    }
    List<Object> values = events.values();
    if (!values.isEmpty()) {
      String last = values.get(values.size() - 1).toString();
      detail.values = last.isEmpty() ? List.of() : List.of(last);
    }
    if (number == Tracepoints.STRING_ARGUMENTS && values.size() == 3) {
      detail.receiver = values.get(1).toString();
    } else if (hasReceiver
        && values.size() == 3
        && values.get(1) instanceof Long address
        && address != 0) {
      detail.receiver =
          values.get(0).toString().replaceFirst(".*/", "") + '@' + Long.toHexString(address);
    }
    return true;
  }
}
