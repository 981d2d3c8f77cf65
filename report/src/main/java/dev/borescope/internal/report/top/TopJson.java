package dev.borescope.internal.report.top;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.report.text.Json;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code top --json}. */
public final class TopJson {
  private static final List<Gauge> MEMORY =
      List.of(
          Gauge.HEAP_COMMITTED,
          Gauge.HEAP_AFTER_GC,
          Gauge.RESIDENT,
          Gauge.MEMORY_LIMIT,
          Gauge.METASPACE,
          Gauge.CODE_CACHE,
          Gauge.CODE_CACHE_LIMIT);

  private final JsonGenerator json;

  private TopJson(JsonGenerator json) {
    this.json = json;
  }

  public static String of(Snapshot snapshot, List<String> warnings) {
    return Json.object(
        json -> {
          new TopJson(json).write(snapshot);
          Json.writeTexts("warnings", warnings, json);
        });
  }

  private void write(Snapshot snapshot) throws IOException {
    ThreadRows threads = snapshot.threads;
    json.writeNumberField("pid", snapshot.jvm.pid());
    json.writeStringField("program", snapshot.jvm.program());
    json.writeStringField("version", snapshot.jvm.version());
    ifKnown("uptimeNanos", snapshot.uptimeNanos());
    json.writeNumberField("windowNanos", snapshot.poll.windowNanos());
    json.writeNumberField("sampledNanos", snapshot.recent.windowNanos());
    object("cpu", snapshot, this::cpu);
    object("memory", snapshot, this::memory);
    object("gc", GcFigures.of(snapshot.recent), this::gc);
    object("platformThreads", threads.allPlatform, this::counts);
    object("virtualThreads", threads.allVirtual, this::counts);
    Json.writeObjects("threads", threads.platform, this::thread, json);
    Json.writeObjects("virtual", threads.virtual, this::thread, json);
    Json.writeObjects("pools", threads.pools, this::pool, json);
    Json.writeObjects("methods", snapshot.methods.rows, this::method, json);
    if (snapshot.endpoints != null) {
      Json.writeObjects("endpoints", snapshot.endpoints, this::endpoint, json);
    }
  }

  private void cpu(Snapshot snapshot) throws IOException {
    json.writeNumberField("processors", snapshot.poll.processors());
    ifKnown(Gauge.CPU_LIMIT.id, snapshot.gauge(Gauge.CPU_LIMIT));
    percent("percent", snapshot.threads.processCores);
    percent("javaPercent", snapshot.threads.javaCores);
    percent("nativePercent", snapshot.threads.nativeCores);
    percent("endedPercent", snapshot.threads.endedCores());
    percent("borescopePercent", snapshot.threads.ownCores);
    percent("throttledPercent", snapshot.throttledShare());
  }

  private void memory(Snapshot snapshot) throws IOException {
    json.writeNumberField(Gauge.HEAP.id, snapshot.poll.heapBytes());
    json.writeNumberField(Gauge.HEAP_LIMIT.id, snapshot.poll.heapLimit());
    for (Gauge gauge : MEMORY) {
      ifKnown(gauge.id, snapshot.gauge(gauge));
    }
  }

  private void gc(GcFigures gc) throws IOException {
    json.writeNumberField("pausedNanos", gc.pausedNanos());
    json.writeNumberField("cycles", gc.cycles());
    json.writeNumberField("stalls", gc.stalls());
    json.writeNumberField("stalledNanos", gc.stalledNanos());
    Json.writeObjects("pauses", gc.pauses(), this::pause, json);
  }

  private void pause(Pause pause) throws IOException {
    json.writeStringField("name", pause.collector());
    Json.writeIfAny("cause", pause.cause(), json);
    json.writeNumberField("nanos", pause.pausedNanos());
    ifKnown("heapBytes", pause.heapBytes() > 0 ? pause.heapBytes() : -1);
  }

  private void counts(ThreadRows.Pool pool) throws IOException {
    json.writeNumberField("count", pool.size());
    for (State state : State.values()) {
      json.writeNumberField(state.word(), pool.count(state));
    }
  }

  private void thread(ThreadRows.Row row) throws IOException {
    json.writeStringField("name", row.name());
    ifKnown("id", row.id() > 0 ? row.id() : -1);
    if (row.tid() > 0) {
      json.writeNumberField("tid", row.tid());
      json.writeNumberField("cpuNanos", row.totalNanos());
    }
    if (row.state() != null) {
      json.writeStringField("state", row.state().word());
    }
    percent("cpuPercent", row.cores());
    ifAny("busyIn", row.busyIn());
  }

  private void pool(ThreadRows.Pool pool) throws IOException {
    json.writeStringField("name", pool.name);
    json.writeBooleanField("virtual", pool.isVirtual);
    counts(pool);
    percent("cpuPercent", pool.cores());
    ifAny("busyIn", pool.busyIn());
  }

  private void method(HotMethods.Row row) throws IOException {
    json.writeStringField("name", row.name());
    percent("selfPercent", row.self());
    percent("totalPercent", row.total());
    ifAny("under", row.caller());
  }

  private void endpoint(EndpointRow row) throws IOException {
    json.writeStringField("name", row.name());
    rounded("perSecond", row.perSecond());
    rounded("errorsPerSecond", row.errorsPerSecond());
    json.writeNumberField("meanNanos", row.meanNanos());
    json.writeNumberField("longestNanos", row.longestNanos());
    json.writeNumberField("longOpen", row.longOpen());
    percent("cpuPercent", row.cores());
  }

  private <T> void object(String field, T item, Json.FieldsOf<T> fields) throws IOException {
    json.writeObjectFieldStart(field);
    fields.write(item);
    json.writeEndObject();
  }

  private void percent(String field, double share) throws IOException {
    rounded(field, 100 * share);
  }

  private void rounded(String field, double value) throws IOException {
    json.writeNumberField(field, Math.round(100 * value) / 100.0);
  }

  private void ifKnown(String field, long value) throws IOException {
    if (value >= 0) {
      json.writeNumberField(field, value);
    }
  }

  private void ifAny(String field, @Nullable Method method) throws IOException {
    if (method != null) {
      json.writeStringField(field, method.qualifiedName());
    }
  }
}
