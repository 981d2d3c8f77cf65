package dev.borescope.internal.report;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import dev.borescope.internal.report.Summary.Label;
import dev.borescope.internal.report.findings.StackSums;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.requests.RequestFigures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes a {@link Summary}, in a few passes over a profile's stacks. */
final class Summarizer {
  private static final int NONE = -1;
  private static final Map<Kind, Kind> COMPANIONS =
      Map.of(Kind.ALLOC, Kind.LIVE, Kind.LOCKS, Kind.HOLDERS);

  private final Profile profile;
  private final StackTree stacks;
  private final MethodTable methods;
  private final CallTree tree;

  /** The rows summed by stack alone, which is all that most figures depend on. */
  private final StackSums byStack;

  /** Those of them that have a value. */
  private final int[] measured;

  /** The stacks that have no Java frame. */
  private final BitSet outsideJava = new BitSet();

  Summarizer(Profile profile) {
    this.profile = profile;
    this.stacks = profile.stacks();
    this.methods = new MethodTable(profile.family());
    byStack = new StackSums(List.of(profile));
    measured = IntStream.range(0, byStack.size()).filter(it -> byStack.value(it) > 0).toArray();
    this.tree = new CallTree(stacks, methods, Arrays.stream(measured).map(byStack::stack));
    boolean[] javaOrMarker = framesWhere(entry -> entry.kind().isJava() || entry.kind().isMarker());
    for (int index : measured) {
      int stack = nearest(byStack.stack(index), javaOrMarker);
      if (profile.kind().hasStacks()
          && stack != NONE
          && stacks.leaf(stack).kind() == FrameKind.THREAD) {
        outsideJava.set(byStack.stack(index));
      }
    }
  }

  Summary summarize() {
    long count = 0;
    long value = 0;
    for (int index : measured) {
      count += byStack.count(index);
      value = Math.addExact(value, byStack.value(index));
    }

    List<HotMethod> hotMethods = profile.kind().hasStacks() ? hotMethods() : List.of();
    TimingTable timing =
        Wording.isSampled(profile.kind()) || hasNoTimings()
            ? null
            : new TimingTable(profile.kind(), profile.family().timings());
    List<String> warnings = timing == null ? List.of() : timing.warnings();
    String by = profile.family().query().by();
    return new Summary(
        profile.kind(),
        profile.sources(),
        count,
        value,
        hotMethods,
        profile.kind().hasStacks() ? hotLines() : List.of(),
        hotThreads(),
        labels(profile.kind().labelKey(), false),
        by,
        by == null ? List.of() : labels(by, true),
        Accuracy.of(profile.kind(), profile.sources(), value, hotMethods, warnings),
        companion(),
        timing,
        RequestFigures.KINDS.contains(profile.kind())
            ? new RequestFigures(profile.family(), new Places(profile.family()))
            : null,
        profile.family().isFiltered());
  }

  private @Nullable Summary companion() {
    Kind kind = COMPANIONS.get(profile.kind());
    if (kind == null || (isForeign() && profile.family().of(kind).sources().isEmpty())) {
      return null;
    }
    return Summary.of(profile.family().of(kind));
  }

  private boolean hasNoTimings() {
    return isForeign() && profile.family().timings().methods().isEmpty();
  }

  private boolean isForeign() {
    return profile.sources().stream().allMatch(Source::isForeign);
  }

  private List<HotMethod> hotMethods() {
    long[] self = new long[methods.size()];
    long[] outside = new long[methods.size()];
    for (int index : measured) {
      int method = methodAt(byStack.stack(index));
      self[method] += byStack.value(index);
      outside[method] += outsideJava.get(byStack.stack(index)) ? byStack.value(index) : 0;
    }
    Totals totals = new Totals(methods.size(), byStack);
    tree.walk(totals);
    totals.leave(0);
    @Nullable Caller[] javaCallers =
        topCallers(leaf -> leaf.kind() != FrameKind.JAVA, caller -> caller.kind().isJava());
    @Nullable Caller[] applicationCallers =
        topCallers(ownedBy(Owner.APPLICATION).negate(), ownedBy(Owner.APPLICATION));
    @Nullable Caller[] libraryCallers = topCallers(ownedBy(Owner.JDK), ownedBy(Owner.LIBRARY));
    List<HotMethod> hot = new ArrayList<>();
    for (int method = 0; method < methods.size(); method++) {
      MethodTable.Entry entry = methods.get(method);
      if (totals.value[method] > 0) {
        hot.add(
            new HotMethod(
                entry.name(),
                entry.kind(),
                entry.file(),
                self[method],
                totals.value[method],
                outside[method],
                totals.leastDepth[method],
                javaCallers[method],
                preferred(applicationCallers[method], libraryCallers[method])));
      }
    }
    hot.sort(
        Comparator.comparingLong(HotMethod::self).thenComparingLong(HotMethod::total).reversed());
    return hot;
  }

  private static Predicate<MethodTable.Entry> ownedBy(Owner owner) {
    return entry -> entry.owner() == owner;
  }

  /** A library stands in for a method that the application never calls. */
  private static @Nullable Caller preferred(
      @Nullable Caller application, @Nullable Caller library) {
    return application == null ? library : application;
  }

  /** For each method that is a wanted leaf, the nearest wanted caller with most of its time. */
  private @Nullable Caller[] topCallers(
      Predicate<MethodTable.Entry> isLeaf, Predicate<MethodTable.Entry> isCaller) {
    boolean[] leaves = framesWhere(isLeaf);
    boolean[] callers = framesWhere(isCaller);
    PairSums sums = new PairSums();
    for (int index : measured) {
      int stack = byStack.stack(index);
      int caller = leaves[stacks.frameId(stack)] ? nearest(stacks.parent(stack), callers) : NONE;
      if (caller != NONE) {
        sums.add(methodAt(stack), methodAt(caller), byStack.value(index), 0);
      }
    }
    @Nullable Caller[] top = new Caller[methods.size()];
    for (int pair = 0; pair < sums.size(); pair++) {
      Caller best = top[sums.first(pair)];
      if (best == null || sums.sum(pair) > best.value()) {
        top[sums.first(pair)] = new Caller(methods.get(sums.second(pair)).name(), sums.sum(pair));
      }
    }
    return top;
  }

  private List<HotLine> hotLines() {
    boolean[] ofApplication = framesWhere(ownedBy(Owner.APPLICATION));
    boolean[] ofLibrary = framesWhere(ownedBy(Owner.LIBRARY));
    boolean[] withBytecode = framesWhere(entry -> entry.kind() == FrameKind.JAVA);
    PairSums sums = new PairSums();
    for (int index : measured) {
      int stack = nearest(byStack.stack(index), ofApplication);
      // By elapsed time, any other lines would be those of idle threads, and fill the table.
      if (stack == NONE && profile.kind().shape() != Kind.Shape.STATE) {
        stack = nearest(byStack.stack(index), ofLibrary);
        stack = stack == NONE ? nearest(byStack.stack(index), withBytecode) : stack;
      }
      if (stack != NONE && stacks.leaf(stack).line() != Frame.NO_LINE) {
        sums.add(
            methodAt(stack), stacks.leaf(stack).line(), byStack.value(index), byStack.count(index));
      }
    }
    List<HotLine> hot = new ArrayList<>();
    for (int pair = 0; pair < sums.size(); pair++) {
      MethodTable.Entry method = methods.get(sums.first(pair));
      hot.add(
          new HotLine(
              method.name(), method.file(), sums.second(pair), sums.sum(pair), sums.count(pair)));
    }
    hot.sort(Comparator.comparingLong(HotLine::value).reversed());
    return hot;
  }

  private List<HotThread> hotThreads() {
    List<Profile.Group> groups = profile.groups();
    long[] values = new long[groups.size()];
    long[] outside = new long[groups.size()];
    for (int row = 0; row < profile.rowCount(); row++) {
      values[profile.group(row)] += profile.value(row);
      outside[profile.group(row)] += outsideJava.get(profile.stack(row)) ? profile.value(row) : 0;
    }
    Map<String, HotThread> byName = new HashMap<>();
    for (int group = 0; group < groups.size(); group++) {
      String name = groups.get(group).thread();
      HotThread sum = byName.getOrDefault(name, new HotThread(name, 0, 0));
      byName.put(
          name,
          new HotThread(name, sum.value() + values[group], sum.outsideJava() + outside[group]));
    }
    return byName.values().stream()
        .filter(thread -> thread.value() > 0)
        .sorted(
            Comparator.comparingLong(HotThread::value).reversed().thenComparing(HotThread::name))
        .toList();
  }

  private List<Label> labels(String key, boolean withUnlabelled) {
    Map<String, Label> byName = new HashMap<>();
    for (int row = 0; row < profile.rowCount(); row++) {
      String name = profile.labels(row).get(key);
      if ((withUnlabelled || !name.isEmpty()) && profile.value(row) > 0) {
        Label sum = byName.getOrDefault(name, new Label(name, 0, 0));
        byName.put(
            name,
            new Label(name, sum.value() + profile.value(row), sum.count() + profile.count(row)));
      }
    }
    return byName.values().stream()
        .sorted(Comparator.comparingLong(Label::value).reversed().thenComparing(Label::name))
        .toList();
  }

  private boolean[] framesWhere(Predicate<MethodTable.Entry> wanted) {
    boolean[] byMethod = new boolean[methods.size()];
    for (int method = 0; method < byMethod.length; method++) {
      byMethod[method] = wanted.test(methods.get(method));
    }
    boolean[] byFrame = new boolean[stacks.frames().size()];
    for (int frame = 0; frame < byFrame.length; frame++) {
      byFrame[frame] = byMethod[methods.ofFrame(frame)];
    }
    return byFrame;
  }

  private int nearest(int leaf, boolean[] wantedFrames) {
    for (int stack = leaf; stack != StackTree.ROOT; stack = stacks.parent(stack)) {
      if (wantedFrames[stacks.frameId(stack)]) {
        return stack;
      }
    }
    return NONE;
  }

  private int methodAt(int stack) {
    return methods.ofFrame(stacks.frameId(stack));
  }

  /** Sums each method's time at its outermost call only, so that recursion counts once. */
  private static final class Totals implements CallTree.Visitor {
    final long[] value;
    final int[] leastDepth;

    private final StackSums sums;

    /** By method: the depth of its outermost call on the path, or -1. */
    private final int[] openDepth;

    private int[] path = new int[256];
    private int pathLength;

    /** The time of all the stacks visited. A call has what this gains while it is on the path. */
    private long visited;

    Totals(int methodCount, StackSums sums) {
      this.sums = sums;
      value = new long[methodCount];
      leastDepth = new int[methodCount];
      Arrays.fill(leastDepth, Integer.MAX_VALUE);
      openDepth = new int[methodCount];
      Arrays.fill(openDepth, -1);
    }

    @Override
    public void visit(CallTree.Node node) {
      int method = node.method();
      int depth = node.depth();
      leave(depth);
      if (depth == path.length) {
        path = Arrays.copyOf(path, 2 * depth);
      }
      path[pathLength++] = method;
      if (openDepth[method] < 0) {
        openDepth[method] = depth;
        leastDepth[method] = Math.min(leastDepth[method], depth);
        value[method] -= visited;
      }
      for (int at = 0; at < node.stackCount(); at++) {
        int index = sums.indexOf(node.stack(at));
        visited += index < 0 ? 0 : sums.value(index);
      }
    }

    /** Ends the calls at this depth and deeper. */
    void leave(int depth) {
      while (pathLength > depth) {
        int method = path[--pathLength];
        if (openDepth[method] == pathLength) {
          openDepth[method] = -1;
          value[method] += visited;
        }
      }
    }
  }
}
