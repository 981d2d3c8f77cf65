package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.heap.store.Workers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Turns findings into suspects: what is in them, how they are reached, and the words for it. */
final class Suspects {
  private static final int CONTENT_ROWS = 4;
  private static final int ROUTES = 3;
  private static final int SAMPLE = 2000;
  private static final int SAMPLE_REACH = 64;

  /** What a scan of a finding's subtrees saw. */
  private record Inside(Histogram histogram, IntArrayList pileSample) {}

  private final Heap heap;
  private final Tree tree;
  private @Nullable MergedPaths merged;

  Suspects(Heap heap) {
    this.heap = heap;
    this.tree = heap.tree;
  }

  List<Suspect> describe(List<Finding> findings) {
    Inside[] insides = new Inside[findings.size()];
    AtomicInteger next = new AtomicInteger();
    Workers.run(
        Workers.COUNT,
        worker -> {
          for (int at; (at = next.getAndIncrement()) < insides.length; ) {
            insides[at] = scan(findings.get(at));
          }
        });
    List<Suspect> suspects = new ArrayList<>();
    for (int at = 0; at < insides.length; at++) {
      suspects.add(describe(findings.get(at), insides[at]));
    }
    return suspects;
  }

  private Suspect describe(Finding finding, Inside inside) {
    IntArrayList holders = new IntArrayList();
    int largest = finding.positions.getInt(0);
    int stride = 1 + (finding.positions.size() - 1) / SAMPLE;
    for (int at = 0; at < finding.positions.size(); at++) {
      int position = finding.positions.getInt(at);
      largest = tree.retained(position) > tree.retained(largest) ? position : largest;
      if (at % stride == 0) {
        holders.add(tree.object(position));
      }
    }
    Item item = Item.of(heap, tree.object(largest));
    List<Route> routes = routes(holders);
    long piled = finding.pileType == Finding.NO_PILE ? 0 : inside.histogram.count(finding.pileType);
    Suspect.Pile pile =
        piled < 2 ? null : new Suspect.Pile(heap.types.get(finding.pileType).name, piled);
    return new Suspect(
        finding.kind,
        sentence(finding, tree.object(largest), pile, routes.get(0), holders.size()),
        finding.bytes,
        finding.positions.size(),
        item,
        pile,
        contents(inside.histogram),
        holders.size(),
        routes,
        Site.of(heap, pile == null ? holders : inside.pileSample));
  }

  private String sentence(
      Finding finding, int largest, Suspect.@Nullable Pile pile, Route route, int routed) {
    int count = finding.positions.size();
    String className = heap.type(largest).name;
    String subject = (count == 1 ? "One" : number(count)) + " " + className;
    String place =
        (route.objects() == routed ? "in " : 2 * route.objects() > routed ? "most in " : "some in ")
            + route.holder();
    String weak =
        route.strong()
            ? ""
            : " Only weak or soft references lead there, so the collector can free it.";
    return switch (finding.kind) {
      case THREAD_LOCAL ->
          finding.remark
              + (count == 1 ? " one value, a " : " " + number(count) + " values, the largest a ")
              + className
              + "."
              + weak;
      case CLASS_LOADER ->
          subject
              + (count == 1 ? " is " : " are ")
              + finding.remark
              + ". The way to "
              + (count == 1 ? "it" : "them")
              + " is through "
              + route.holder()
              + ".";
      case MANY -> subject + ", " + place + ", add up. No single object keeps them all." + weak;
      case HOLDER -> subject + ", " + place + ", " + holding(largest, count, pile) + "." + weak;
    };
  }

  private String holding(int largest, int count, Suspect.@Nullable Pile pile) {
    String className = heap.type(largest).name;
    String s = count == 1 ? "s" : "";
    if (pile != null) {
      return pile.className().equals(className)
          ? "lead" + s + " a linked structure of " + number(pile.objects()) + " of them"
          : "hold" + s + " " + number(pile.objects()) + " " + pile.className();
    }
    if (heap.type(largest).isArray()) {
      return (count == 1 ? "has " : "have up to ")
          + number(heap.arrayLength(largest))
          + " elements";
    }
    return count == 1 ? "is large" : "are large";
  }

  private List<Route> routes(IntArrayList holders) {
    if (holders.size() == 1) {
      return List.of(new Paths(heap, heap.paths).routeTo(holders.getInt(0)));
    }
    MergedPaths paths = merged == null ? new MergedPaths(heap, heap.paths) : merged;
    merged = paths;
    paths.restart();
    holders.forEach(paths::add);
    return paths.routes(ROUTES);
  }

  private List<Classes.Row> contents(Histogram histogram) {
    List<Classes.Row> rows = new ArrayList<>();
    for (int type = 0; type < histogram.size(); type++) {
      if (histogram.count(type) > 0) {
        rows.add(
            new Classes.Row(
                heap.types.get(type).name,
                null,
                histogram.count(type),
                histogram.shallow(type),
                null));
      }
    }
    rows.sort((one, other) -> Long.compare(other.shallowBytes(), one.shallowBytes()));
    return List.copyOf(rows.subList(0, Math.min(rows.size(), CONTENT_ROWS)));
  }

  private Inside scan(Finding finding) {
    Inside inside = new Inside(new Histogram(heap.types.size()), new IntArrayList());
    finding.positions.unstableSort(null);
    finding.excluded.unstableSort(null);
    int[] excluded = finding.excluded.toIntArray();
    long span =
        finding.pileType == Finding.NO_PILE
            ? 0
            : finding.positions.intStream().mapToLong(at -> tree.end(at) - at).sum();
    long stride = 1 + span / SAMPLE;
    for (int at = 0; at < finding.positions.size(); at++) {
      int from = finding.positions.getInt(at);
      int end = tree.end(from);
      int found = Arrays.binarySearch(excluded, from + 1);
      for (int gap = found < 0 ? ~found : found;
          gap < excluded.length && excluded[gap] < end;
          gap++) {
        if (excluded[gap] >= from) {
          scan(from, excluded[gap], finding.pileType, stride, inside);
          from = tree.end(excluded[gap]);
        }
      }
      scan(from, end, finding.pileType, stride, inside);
    }
    return inside;
  }

  /** Samples the first object of the pile after each of some evenly spread positions. */
  private void scan(int from, int to, int pileType, long stride, Inside inside) {
    tree.count(from, to, inside.histogram);
    for (long start = from; pileType != Finding.NO_PILE && start < to; start += stride) {
      for (int at = (int) start; at < Math.min(to, start + Math.min(stride, SAMPLE_REACH)); at++) {
        if (tree.type(at) == pileType) {
          inside.pileSample.add(tree.object(at));
          break;
        }
      }
    }
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
