package dev.borescope.internal.report;

import dev.borescope.internal.recording.Frame;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.StackTree;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Computes a {@link Summary}, in a few passes over a profile's stacks. */
final class Summarizer {
  private static final int NONE = -1;

  private final Profile profile;
  private final StackTree stacks;
  private final MethodTable methods;
  private final CallTree tree;

  /** The rows that were sampled in a thread with no Java frame. */
  private final BitSet outsideJava = new BitSet();

  Summarizer(Profile profile) {
    this.profile = profile;
    this.stacks = profile.stacks();
    this.methods = new MethodTable(stacks.frames());
    this.tree = new CallTree(profile, methods);
    boolean[] javaOrMarker = framesWhere(entry -> entry.kind().isJava() || entry.kind().isMarker());
    for (int row = 0; row < profile.rowCount(); row++) {
      int stack = nearest(profile.stack(row), javaOrMarker);
      outsideJava.set(row, stack != NONE && stacks.leaf(stack).kind() == FrameKind.THREAD);
    }
  }

  MethodTable methods() {
    return methods;
  }

  CallTree tree() {
    return tree;
  }

  Summary summarize() {
    long samples = 0;
    long nanos = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      samples += profile.samples(row);
      nanos = Math.addExact(nanos, profile.nanos(row));
    }

    List<HotMethod> hotMethods = hotMethods();
    return new Summary(
        profile.sources(),
        samples,
        nanos,
        hotMethods,
        hotLines(),
        hotThreads(),
        Accuracy.of(profile.sources(), nanos, hotMethods));
  }

  private List<HotMethod> hotMethods() {
    long[] self = new long[methods.size()];
    long[] outside = new long[methods.size()];
    for (int row = 0; row < profile.rowCount(); row++) {
      int method = methodAt(profile.stack(row));
      self[method] += profile.nanos(row);
      outside[method] += outsideJava.get(row) ? profile.nanos(row) : 0;
    }
    Totals totals = new Totals(methods.size());
    tree.walk(totals);
    @Nullable Caller[] javaCallers =
        topCallers(leaf -> leaf.kind() != FrameKind.JAVA, caller -> caller.kind().isJava());
    @Nullable Caller[] applicationCallers =
        topCallers(leaf -> !leaf.isApplication(), MethodTable.Entry::isApplication);
    List<HotMethod> hot = new ArrayList<>();
    for (int method = 0; method < methods.size(); method++) {
      MethodTable.Entry entry = methods.get(method);
      if (totals.nanos[method] > 0) {
        hot.add(
            new HotMethod(
                entry.name(),
                entry.kind(),
                entry.file(),
                self[method],
                totals.nanos[method],
                outside[method],
                totals.leastDepth[method],
                javaCallers[method],
                applicationCallers[method]));
      }
    }
    hot.sort(
        Comparator.comparingLong(HotMethod::selfNanos)
            .thenComparingLong(HotMethod::totalNanos)
            .reversed());
    return hot;
  }

  /** For each method that is a wanted leaf, the nearest wanted caller with most of its time. */
  private @Nullable Caller[] topCallers(
      Predicate<MethodTable.Entry> isLeaf, Predicate<MethodTable.Entry> isCaller) {
    boolean[] leaves = framesWhere(isLeaf);
    boolean[] callers = framesWhere(isCaller);
    PairSums sums = new PairSums();
    for (int row = 0; row < profile.rowCount(); row++) {
      int stack = profile.stack(row);
      int caller = leaves[stacks.frameId(stack)] ? nearest(stacks.parent(stack), callers) : NONE;
      if (caller != NONE) {
        sums.add(methodAt(stack), methodAt(caller), profile.nanos(row));
      }
    }
    @Nullable Caller[] top = new Caller[methods.size()];
    for (int pair = 0; pair < sums.size(); pair++) {
      Caller best = top[sums.first(pair)];
      if (best == null || sums.sum(pair) > best.nanos()) {
        top[sums.first(pair)] = new Caller(methods.get(sums.second(pair)).name(), sums.sum(pair));
      }
    }
    return top;
  }

  private List<HotLine> hotLines() {
    boolean[] ofApplication = framesWhere(MethodTable.Entry::isApplication);
    boolean[] withBytecode = framesWhere(entry -> entry.kind() == FrameKind.JAVA);
    PairSums sums = new PairSums();
    for (int row = 0; row < profile.rowCount(); row++) {
      int stack = nearest(profile.stack(row), ofApplication);
      if (stack == NONE) {
        stack = nearest(profile.stack(row), withBytecode);
      }
      if (stack != NONE && stacks.leaf(stack).line() != Frame.NO_LINE) {
        sums.add(methodAt(stack), stacks.leaf(stack).line(), profile.nanos(row));
      }
    }
    List<HotLine> hot = new ArrayList<>();
    for (int pair = 0; pair < sums.size(); pair++) {
      MethodTable.Entry method = methods.get(sums.first(pair));
      hot.add(new HotLine(method.name(), method.file(), sums.second(pair), sums.sum(pair)));
    }
    hot.sort(Comparator.comparingLong(HotLine::nanos).reversed());
    return hot;
  }

  List<HotThread> hotThreads() {
    Map<String, Long> sums = new HashMap<>();
    Map<String, Long> outside = new HashMap<>();
    for (int row = 0; row < profile.rowCount(); row++) {
      sums.merge(profile.thread(row), profile.nanos(row), Long::sum);
      if (outsideJava.get(row)) {
        outside.merge(profile.thread(row), profile.nanos(row), Long::sum);
      }
    }
    List<HotThread> hot = new ArrayList<>();
    sums.forEach(
        (name, nanos) -> hot.add(new HotThread(name, nanos, outside.getOrDefault(name, 0L))));
    hot.sort(Comparator.comparingLong(HotThread::nanos).reversed().thenComparing(HotThread::name));
    return hot;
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
    final long[] nanos;
    final int[] leastDepth;

    /** Where each method was last counted. It is still on the path if the path agrees. */
    private final int[] countedDepth;

    private int[] path = new int[256];

    Totals(int methodCount) {
      nanos = new long[methodCount];
      leastDepth = new int[methodCount];
      Arrays.fill(leastDepth, Integer.MAX_VALUE);
      countedDepth = leastDepth.clone();
    }

    @Override
    public void visit(CallTree.Node node) {
      int method = node.method();
      int depth = node.depth();
      if (depth == path.length) {
        path = Arrays.copyOf(path, 2 * depth);
      }
      path[depth] = method;
      if (countedDepth[method] < depth && path[countedDepth[method]] == method) {
        return;
      }
      countedDepth[method] = depth;
      leastDepth[method] = Math.min(leastDepth[method], depth);
      for (int index = 0; index < node.stackCount(); index++) {
        nanos[method] += node.nanos(index);
      }
    }
  }
}
