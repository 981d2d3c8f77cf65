package dev.borescope.benchmarks.heap;

import dev.borescope.internal.heap.analysis.Page;
import dev.borescope.internal.heap.analysis.Page.Address;
import dev.borescope.internal.heap.analysis.Page.View;
import dev.borescope.internal.heap.analysis.Pages;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Times the making of the explorer's pages, each once and in a fresh JVM, on the way down to the
 * leak. Takes the dump, and the directory of its index.
 */
public final class Steps {
  private static final int ROWS = 100;
  private static final int LEVELS = 6;

  private Steps() {}

  public static void main(String[] arguments) {
    Heap heap =
        new OpenOptions(Path.of(arguments[0]), 1, Path.of(arguments[1]), Progress.NONE).open();
    heap.referrers();
    Pages pages = new Pages(heap);
    Address address = new Address(View.TREE, 0);
    for (int level = 0; level < LEVELS && address != null; level++) {
      Page.Row first = time(pages, address).rows().get(1);
      for (View view : new View[] {View.FIELDS, View.REFERRERS, View.PATH}) {
        time(pages, new Address(view, first.object()));
      }
      address = first.target();
    }
    time(pages, new Address(View.CLASSES, 0));
    time(pages, new Address(View.INSTANCES, 0, "LeakyHeap.Session"));
    time(pages, new Address(View.SEARCH, 0, "user-000000777"));
  }

  private static Page time(Pages pages, Address address) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long cpu = threads.getCurrentThreadCpuTime();
    long start = System.nanoTime();
    Page page = pages.at(address, ROWS);
    System.out.printf(
        Locale.ROOT,
        "explore: %s, %.0f ms, %.0f ms of its thread's CPU%n",
        page.title(),
        (System.nanoTime() - start) / 1e6,
        (threads.getCurrentThreadCpuTime() - cpu) / 1e6);
    return page;
  }
}
