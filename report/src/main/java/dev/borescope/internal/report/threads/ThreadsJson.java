package dev.borescope.internal.report.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.threads.ThreadAnalysis.Group;
import dev.borescope.internal.report.threads.WaitGraph.Jam;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** A whole thread dump as one JSON object. {@code docs/reference/json.md} lists the fields. */
public final class ThreadsJson {
  private final ThreadAnalysis threads;
  private final JsonGenerator json;

  private ThreadsJson(ThreadAnalysis threads, JsonGenerator json) {
    this.threads = threads;
    this.json = json;
  }

  public static String of(ThreadAnalysis threads) {
    return Json.object(json -> new ThreadsJson(threads, json).write());
  }

  /** The first JVM's fields, and the others' under one more. */
  public static String of(List<ThreadAnalysis> jvms) {
    return Json.object(
        json -> {
          new ThreadsJson(jvms.get(0), json).write();
          if (jvms.size() > 1) {
            Json.writeObjects(
                "otherJvms",
                jvms.subList(1, jvms.size()),
                it -> new ThreadsJson(it, json).write(),
                json);
          }
        });
  }

  private void write() throws IOException {
    List<JavaThread> all = threads.dump.threads();
    long virtual = all.stream().filter(JavaThread::virtual).count();
    json.writeNumberField("pid", threads.pid);
    json.writeStringField("program", threads.program);
    json.writeStringField("jvm", threads.dump.jvm());
    json.writeNumberField("platformThreads", all.size() - virtual);
    json.writeNumberField("virtualThreads", virtual);
    Json.writeObjects("deadlocks", threads.graph.deadlocks, this::deadlock, json);
    Json.writeObjects("bottlenecks", threads.graph.bottlenecks, this::bottleneck, json);
    Json.writeObjects("groups", threads.groups, this::group, json);
    json.writeNumberField("windowNanos", threads.dump.windowNanos());
    Json.writeObjects("cpu", threads.cpu, this::cpu, json);
    Json.writeTexts("notes", threads.notes(), json);
    if (threads.series != null) {
      Progress progress = new Progress(threads, threads.series);
      Json.writeObjects("dumps", threads.series.dumps, this::saved, json);
      Json.writeObjects("stuck", progress.stuck, this::stuck, json);
      ids("running", progress.running.stream().map(JavaThread::id).toList());
    }
  }

  private void saved(SavedDump dump) throws IOException {
    json.writeStringField("file", dump.file());
    json.writeNumberField("line", dump.line());
    Json.writeIfAny("time", dump.time(), json);
    json.writeBooleanField("complete", dump.complete());
    json.writeBooleanField("hasLocks", dump.hasLocks());
  }

  private void stuck(Progress.Stuck stuck) throws IOException {
    ids("threads", stuck.group().threads().stream().map(JavaThread::id).toList());
    json.writeNumberField("dumps", stuck.dumps());
    json.writeNumberField("nanos", stuck.nanos());
  }

  private void deadlock(Jam deadlock) throws IOException {
    ids("threads", deadlock.cycle());
    waiters(deadlock);
  }

  private void bottleneck(Jam jam) throws IOException {
    idIfAny("holder", jam.holder());
    waiters(jam);
  }

  private void waiters(Jam jam) throws IOException {
    ids("waiters", jam.queues().stream().flatMap(queue -> queue.waiters().stream()).toList());
  }

  private void group(Group group) throws IOException {
    json.writeStringField("state", group.first().state().name());
    json.writeBooleanField("virtual", group.first().virtual());
    json.writeBooleanField("pinned", group.first().pinned());
    Json.writeTexts("stack", group.first().stack(), json);
    Json.writeObjects("threads", group.threads(), this::thread, json);
  }

  private void thread(JavaThread thread) throws IOException {
    json.writeNumberField("id", thread.id());
    json.writeStringField("name", thread.name());
    idIfAny("carrier", thread.carrier());
    Wait wait = threads.dump.waits().get(thread.id());
    if (wait != null) {
      json.writeObjectFieldStart("waitsFor");
      json.writeStringField("type", wait.type().name().toLowerCase(Locale.ROOT));
      lock(wait.lock());
      json.writeBooleanField("timed", wait.timed());
      idIfAny("holder", wait.holder());
      json.writeEndObject();
    }
    if (!thread.monitors().isEmpty()) {
      Json.writeObjects("monitors", thread.monitors(), this::held, json);
    }
  }

  private void held(Held held) throws IOException {
    lock(held.lock());
    json.writeNumberField("depth", held.depth());
  }

  private void lock(Lock lock) throws IOException {
    json.writeStringField("class", lock.className());
    json.writeStringField("identity", Long.toHexString(lock.identity()));
  }

  private void cpu(Cpu cpu) throws IOException {
    json.writeStringField("name", cpu.name());
    idIfAny("id", cpu.thread());
    json.writeNumberField("tid", cpu.tid());
    json.writeNumberField("cpuNanos", cpu.totalNanos());
    json.writeNumberField("recentCpuNanos", cpu.recentNanos());
  }

  private void idIfAny(String field, long id) throws IOException {
    if (id != NOBODY) {
      json.writeNumberField(field, id);
    }
  }

  private void ids(String field, List<Long> ids) throws IOException {
    json.writeFieldName(field);
    json.writeArray(ids.stream().mapToLong(id -> id).toArray(), 0, ids.size());
  }
}
