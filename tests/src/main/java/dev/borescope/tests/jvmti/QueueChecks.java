package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.finish;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.that;
import static dev.borescope.tests.jvmti.Expect.thrown;

import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.QueuedEvent;
import dev.borescope.jvmti.QueuedEvent.CompiledMethodLoad;
import dev.borescope.jvmti.QueuedEvent.CompiledMethodUnload;
import dev.borescope.jvmti.QueuedEvent.DataDumpRequest;
import dev.borescope.jvmti.QueuedEvent.DynamicCodeGenerated;
import dev.borescope.jvmti.QueuedEvent.Exhaustion;
import dev.borescope.jvmti.QueuedEvent.GarbageCollectionFinish;
import dev.borescope.jvmti.QueuedEvent.GarbageCollectionStart;
import dev.borescope.jvmti.QueuedEvent.ObjectFree;
import dev.borescope.jvmti.QueuedEvent.ResourceExhausted;
import dev.borescope.jvmti.QueuedEvent.VmStart;
import dev.borescope.jvmti.Subscription;
import dev.borescope.tests.harness.Diagnostics;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;

public final class QueueChecks extends Checks {
  public void hearsOfCollectionsOnAThreadThatEndsWithTheEnvironment() throws Exception {
    Set<Thread> before = Set.copyOf(threads.all());
    events.keepPreciseDebugInfo();
    that(
        threads.all().stream()
            .allMatch(each -> before.contains(each) || !each.getName().startsWith("borescope")),
        before);
    List<QueuedEvent> seen = new CopyOnWriteArrayList<>();
    CompletableFuture<Thread> reader = new CompletableFuture<>();
    events.subscribe(GarbageCollectionStart.class, seen::add);
    events.subscribe(
        GarbageCollectionFinish.class,
        event -> {
          seen.add(event);
          reader.complete(Thread.currentThread());
        });
    long start = System.nanoTime();
    heap.collectGarbage();
    long end = System.nanoTime();
    eventually(
        () ->
            seen.stream()
                    .filter(event -> event.nanoTime() > start && event.nanoTime() < end)
                    .count()
                >= 2);
    that(
        seen.get(0) instanceof GarbageCollectionStart
            && seen.get(1) instanceof GarbageCollectionFinish,
        seen);
    equal(reader.get().getName(), "borescope events: checks");
    jvmti.close();
    finish(reader.get());
  }

  public void replaysTheStartOfTheJvm() {
    Queue<VmStart> starts = collect(VmStart.class);
    eventually(() -> !starts.isEmpty());
    long ageMillis = (System.nanoTime() - starts.element().nanoTime()) / 1_000_000;
    long uptime = java.lang.management.ManagementFactory.getRuntimeMXBean().getUptime();
    that(
        Math.abs(uptime - ageMillis) < 3_000 && starts.size() == 1,
        ageMillis + " against " + uptime);
  }

  public void hearsOfCompiledCodeComingAndGoing() throws Exception {
    Queue<CompiledMethodUnload> unloads = collect(CompiledMethodUnload.class);
    long codeId = compileAndForget();
    eventually(
        () -> {
          heap.collectGarbage();
          return unloads.stream().anyMatch(event -> event.codeId() == codeId);
        });
  }

  private long compileAndForget() throws Exception {
    Supplier<?> greeter = ClassFiles.newGreeter();
    Queue<CompiledMethodLoad> loads = new ConcurrentLinkedQueue<>();
    Subscription loading =
        events.subscribe(
            CompiledMethodLoad.class,
            event -> {
              if (event
                  .method()
                  .filter(method -> method.declaringClass() == greeter.getClass())
                  .isPresent()) {
                loads.add(event);
              }
            });
    eventually(
        () -> IntStream.range(0, 2000).allMatch(call -> greeter.get() != null) && !loads.isEmpty());
    CompiledMethodLoad load = loads.element();
    that(
        !load.positions().isEmpty()
            && load.positions().stream().allMatch(at -> at.codeOffset() <= load.codeSize()),
        load);
    loads.clear();
    events.replay(CompiledMethodLoad.class);
    eventually(() -> !loads.isEmpty());
    loading.close();
    return load.codeId();
  }

  public void replaysGeneratedCode() {
    Queue<DynamicCodeGenerated> stubs = collect(DynamicCodeGenerated.class);
    events.replay(DynamicCodeGenerated.class);
    eventually(
        () ->
            stubs.stream()
                .anyMatch(stub -> stub.name().equals("Interpreter") && stub.codeSize() > 10_000));
    refused(JvmtiError.ILLEGAL_ARGUMENT, () -> events.replay(ObjectFree.class));
  }

  public void hearsOfADumpRequest() throws Exception {
    Queue<DataDumpRequest> requests = collect(DataDumpRequest.class);
    Diagnostics.run("jvmtiDataDump");
    eventually(() -> requests.size() == 1);
  }

  public void hearsWhenTheHeapRunsOut() {
    Queue<ResourceExhausted> seen = collect(ResourceExhausted.class);
    thrown(OutOfMemoryError.class, () -> heap.sizeOf(new long[1 << 29]));
    eventually(() -> !seen.isEmpty());
    equal(seen.element().flags(), Set.of(Exhaustion.OUT_OF_MEMORY_ERROR, Exhaustion.JAVA_HEAP));
    equal(seen.element().description(), "Java heap space");
  }
}
