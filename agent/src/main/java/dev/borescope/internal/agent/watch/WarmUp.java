package dev.borescope.internal.agent.watch;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.trace.RunningTrace;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.options.watch.Comparison;
import dev.borescope.internal.options.watch.WatchOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Loads and links what a watch's probes will need, before any method has them. A probe in the JDK's
 * class loading that needed a new class would need it again while loading it.
 */
final class WarmUp {
  private WarmUp() {}

  @SuppressWarnings("UnnecessaryStringBuilder") // It is a sample of its class.
  static void run(Layouts layouts) throws IOException {
    RawAccess.preload(
        Object.class,
        Thread.class,
        System.class,
        String.class,
        Math.class,
        Class.class,
        Enum.class,
        Number.class,
        Double.class,
        Float.class,
        Array.class,
        Throwable.class,
        Error.class,
        RuntimeException.class,
        VirtualMachineError.class,
        OutOfMemoryError.class,
        LinkageError.class,
        IOException.class,
        UncheckedIOException.class,
        FullHeap.class,
        Meter.class,
        Comparison.class,
        RunningTrace.class,
        BigDecimal.class,
        BigInteger.class,
        UUID.class,
        Integer.class,
        Long.class);
    String condition =
        "arg0.size > 0 && arg0[0] == 'a' && arg0[1]['k'].value > 0 && arg0[2][0] instanceof A"
            + " || arg0[0] contains 'b' || arg0[0].none || arg0[0] > 1 || result || time > 1s";
    WatchOptions options =
        new WatchOptions(
            Map.of(
                WatchOptions.METHODS,
                "A.b",
                "when",
                condition,
                "stack",
                "",
                "mask",
                "A.c",
                "masktext",
                "secret",
                "depth",
                "4",
                "chars",
                "1"));
    CallProbe probe = new CallProbe(options, layouts, new Notes(), new Outbox(), new Meter());
    List<Object> sample =
        List.of(
            "a",
            new HashMap<>(Map.of("k", 1)),
            new Object[] {new int[1], new byte[1]},
            new StringBuilder("a"),
            Thread.State.NEW,
            new Error("", null),
            Object.class,
            1.5f,
            Set.of(1, 2, 3),
            Map.of(1, 2));
    MethodName name = new MethodName("A", "b", "(Ljava/lang/Object;I)I");
    probe.methods[0] = new WatchedMethod(0, name, true, true);
    probe.isOpen = true;
    for (int comparison = 0; probe.tests[comparison].root == 0; comparison++) {
      probe.onTest(0, comparison, 0, sample);
    }
    TraceProbe.Token masked = requireNonNull(probe.onBegin(0, -1, null));
    masked.onObject(sample);
    masked.onCommit();
    masked.onExit('J', 0, null);
    // The reporter would leave out this thread's calls, as the agent's own.
    OpenCall call = new OpenCall(probe, requireNonNull(probe.methods[0]), 0, "");
    call.onObject(new ArrayList<>(sample));
    probe.reporter.message(call, 0, true, 0, new NullPointerException());
  }
}
