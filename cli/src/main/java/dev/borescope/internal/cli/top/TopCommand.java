package dev.borescope.internal.cli.top;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.PidParameter;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.cli.screen.Screen;
import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.report.text.Text;
import dev.borescope.internal.report.top.Snapshot;
import dev.borescope.internal.report.top.TopHeader;
import dev.borescope.internal.report.top.TopJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "top",
    description =
        "Shows a running JVM's threads, hot methods, collections and memory, each second.",
    footer = {
      "%nIn the view, ? lists the keys.",
      "%nExamples:",
      "  borescope top 4242",
      "  borescope top 4242 --once --endpoints",
      "  borescope top 4242 --json"
    })
public final class TopCommand implements Callable<Integer> {
  static final String FULL_HEAP =
      "The heap is full: only threads' CPU and the heap's size are up to date.";

  /** A recording's default, so that one that runs seldom has its sampler replaced. */
  private static final long ONCE_INTERVAL_MILLIS = 10;

  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final int ONCE_ROWS = 10;
  private static final int ONCE_WIDTH = 200;

  @Mixin PidParameter jvm = new PidParameter();

  @Option(names = "--once", description = "Measure for one second, print the tables and end.")
  boolean once;

  @Option(names = "--json", description = "As --once, but print every row as JSON.")
  boolean json;

  @Option(
      names = "--endpoints",
      description =
          "Show endpoints too. Their probes cost more, and can make a JVM that started without the agent compile all its code again.")
  boolean endpoints;

  @Mixin AppFlag app = new AppFlag();

  @Override
  public Integer call() throws InterruptedException {
    Target target = jvm.target();
    if (once || json) {
      printOnce(target);
      return 0;
    }
    Screen.require("top", "for a script, add --once or --json");
    // The terminal is given back first, since the agent may take a moment to clear up.
    try (Monitor monitor = new Monitor(target, app.packages, endpoints);
        Screen screen = Screen.open()) {
      new Dashboard(target, monitor, screen).run();
    }
    return 0;
  }

  private void printOnce(Target target) throws InterruptedException {
    FutureTask<Snapshot> task = new FutureTask<>(() -> measure(target));
    new Thread(task).start();
    Snapshot snapshot;
    try {
      snapshot = task.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw AgentConnection.silent(target);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
    List<String> warnings = new ArrayList<>(snapshot.recent.notes());
    if (snapshot.poll.isHeapFull()) {
      warnings.add(0, FULL_HEAP);
    }
    Terminal.plainResult(json ? TopJson.of(snapshot, warnings) + "\n" : textOf(snapshot, warnings));
  }

  private Snapshot measure(Target target) throws InterruptedException {
    try (Polling polling = new Polling(target)) {
      // The first poll and the sampler's start cost far more than what follows.
      polling.next();
      Sampling sampling = new Sampling(target, new Sampling.Wish(ONCE_INTERVAL_MILLIS, endpoints));
      sampling.startReading();
      polling.next();
      TimeUnit.NANOSECONDS.sleep(Monitor.PERIOD_NANOS);
      ThreadPoll poll = polling.next();
      sampling.finish(PATIENCE);
      return new Snapshot(
          Monitor.describe(target), poll, sampling.records.recent(app.packages), endpoints);
    }
  }

  private static String textOf(Snapshot snapshot, List<String> warnings) {
    List<String> lines = new ArrayList<>(TopHeader.of(snapshot));
    for (View view :
        List.of(View.THREADS, View.POOLS, View.VIRTUAL, View.METHODS, View.ENDPOINTS)) {
      Table<?> table = view.tableOf(snapshot);
      if (!table.rows().isEmpty()) {
        lines.add("");
        lines.addAll(table.lines(0, ONCE_ROWS, ONCE_WIDTH));
      } else if (view == View.METHODS || (view == View.ENDPOINTS && snapshot.endpoints != null)) {
        lines.addAll(List.of("", view.emptiness()));
      }
    }
    if (!warnings.isEmpty()) {
      lines.add("");
      lines.addAll(warnings);
    }
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(Text.printable(line)).append('\n'));
    return text.toString();
  }
}
