package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.heap.store.Workers;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns findings into suspects: what is in them, how they are reached, and the words for it. */
final class Suspects {
  private static final int CONTENT_ROWS = 4;
  private static final int SAMPLE = 2000;
  private static final int SAMPLE_REACH = 64;

  /** What a scan of a finding's subtrees saw. */
  private record Inside(int largest, Histogram histogram, IntArrayList pileSample) {}

  private final Heap heap;
  private final Tree tree;
  private final @Nullable Survivors survivors;
  private final Routes ways;

  Suspects(Heap heap, @Nullable Survivors survivors) {
    this.survivors = survivors;
    this.ways = new Routes(heap);
    this.heap = heap;
    this.tree = heap.tree;
  }

  List<Suspect> describe(List<Finding> findings) {
    Inside[] insides = new Inside[findings.size()];
    Workers.share(insides.length, at -> insides[at] = scan(findings.get(at)));
    List<Suspect> suspects = new ArrayList<>();
    for (int at = 0; at < insides.length; at++) {
      suspects.add(describe(findings.get(at), insides[at]));
    }
    return suspects;
  }

  private Suspect describe(Finding finding, Inside inside) {
    IntArrayList holders = new IntArrayList();
    int stride = 1 + (finding.positions.size() - 1) / SAMPLE;
    for (int at = 0; at < finding.positions.size(); at += stride) {
      holders.add(tree.object(finding.positions.getInt(at)));
    }
    int largest = inside.largest;
    Item item = Item.of(heap, tree.object(largest));
    List<Route> routes = ways.to(holders);
    long piled = finding.pileType == Finding.NO_PILE ? 0 : inside.histogram.count(finding.pileType);
    Suspect.Pile pile =
        piled < 2 ? null : pile(heap.types.get(finding.pileType), piled, inside.pileSample);
    IntArrayList heaviest = heaviestTypes(inside.histogram);
    return new Suspect(
        finding.kind,
        sentence(finding, tree.object(largest), pile, routes.get(0), holders.size()),
        finding.bytes,
        finding.positions.size(),
        item,
        pile,
        contents(heaviest, inside.histogram),
        holders.size(),
        routes,
        Site.of(heap, pile == null ? holders : inside.pileSample),
        survivors == null
            ? null
            : Origins.of(heap, finding, tellingTypes(finding, heaviest), survivors));
  }

  /** What piles up says most about a leak, however small each is. */
  private static IntArrayList tellingTypes(Finding finding, IntArrayList heaviest) {
    IntArrayList types = new IntArrayList(heaviest);
    if (finding.pileType != Finding.NO_PILE) {
      types.rem(finding.pileType);
      types.add(0, finding.pileType);
    }
    return types;
  }

  /** The JDK's nodes say nothing by their class, so their contents are named too. */
  private Suspect.Pile pile(Type type, long count, IntArrayList sample) {
    boolean isNode = Ownership.isJdk(type.name);
    String key = isNode ? commonestClass(sample, List.of("key")) : null;
    String value =
        isNode
            ? commonestClass(sample, key == null ? List.of("item") : List.of("value", "val"))
            : null;
    return new Suspect.Pile(type.name, count, key, value);
  }

  private @Nullable String commonestClass(IntArrayList owners, List<String> fields) {
    Map<String, Integer> counts = new TreeMap<>();
    for (int owner : owners.toIntArray()) {
      for (String field : fields) {
        int target = heap.follow(owner, field);
        if (target != 0) {
          counts.merge(heap.type(target).name, 1, Integer::sum);
        }
      }
    }
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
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
    if (pile != null && (pile.keyClass() != null || pile.valueClass() != null)) {
      return "hold" + s + " " + number(pile.objects()) + entries(pile);
    }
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

  /** A set is a map whose values are one plain object. */
  private static String entries(Suspect.Pile pile) {
    String key = pile.keyClass();
    String value = pile.valueClass();
    if (key == null || value == null || value.equals("java.lang.Object")) {
      return " entries, most often of " + (key == null ? value : key);
    }
    return " entries, most often from " + key + " to " + value;
  }

  private static IntArrayList heaviestTypes(Histogram histogram) {
    IntArrayList types = new IntArrayList();
    for (int type = 0; type < histogram.size(); type++) {
      if (histogram.shallow(type) > 0) {
        types.add(type);
      }
    }
    types.sort(
        (int one, int other) -> Long.compare(histogram.shallow(other), histogram.shallow(one)));
    types.size(Math.min(types.size(), CONTENT_ROWS));
    return types;
  }

  private List<Classes.Row> contents(IntArrayList types, Histogram histogram) {
    List<Classes.Row> rows = new ArrayList<>();
    for (int type : types.toIntArray()) {
      rows.add(
          new Classes.Row(
              heap.types.get(type).name,
              null,
              histogram.count(type),
              histogram.shallow(type),
              null));
    }
    return rows;
  }

  private Inside scan(Finding finding) {
    Inside inside =
        new Inside(largest(finding), new Histogram(heap.types.size()), new IntArrayList());
    long span =
        finding.pileType == Finding.NO_PILE
            ? 0
            : finding.positions.intStream().mapToLong(at -> tree.end(at) - at).sum();
    long stride = 1 + span / SAMPLE;
    finding.forEachRange(tree, (from, to) -> scan(from, to, finding.pileType, stride, inside));
    return inside;
  }

  private int largest(Finding finding) {
    int largest = Tree.TOP;
    long most = -1;
    for (int position : finding.positions.toIntArray()) {
      long retained = tree.retained(position);
      if (retained > most) {
        most = retained;
        largest = position;
      }
    }
    return largest;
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
