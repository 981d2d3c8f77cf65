package dev.borescope.internal.report.top;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Recent;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where the CPU samples of the last seconds fell. */
public final class HotMethods {
  /**
   * A method, or a pool of threads that run no Java.
   *
   * @param self in cores, as is the total, which includes what the method calls
   * @param caller the application's method, or else a library's, under which most of its own time
   *     fell; null if that is itself or there is none
   */
  public record Row(String name, double self, double total, @Nullable Method caller) {}

  public final List<Row> rows = new ArrayList<>();

  private final Recent recent;
  private final List<Sample> samples;
  private final Map<Integer, Method> telling = new HashMap<>();

  private static final class Sum {
    long self;
    long total;
    final Map<Method, Long> callers = new HashMap<>();
  }

  HotMethods(Recent recent) {
    this.recent = recent;
    samples = recent.inWindow(Kind.CPU);
    Map<String, Sum> sums = new HashMap<>();
    samples.forEach(sample -> add(sample, sums));
    sums.forEach(
        (name, sum) -> {
          Method caller = largest(sum.callers);
          boolean isOther = caller != null && !caller.qualifiedName().equals(name);
          rows.add(new Row(name, cores(sum.self), cores(sum.total), isOther ? caller : null));
        });
    rows.sort(
        Comparator.comparingDouble(Row::self)
            .thenComparingDouble(Row::total)
            .reversed()
            .thenComparing(Row::name));
  }

  /** The stack that most of a kernel thread's samples had, root first; empty if it had none. */
  public List<Frame> usualStackOf(int tid) {
    return usualStack(sample -> sample.thread().kernelId() == tid);
  }

  /** The same for the samples that a method is in, or if there are any, is innermost in. */
  public List<Frame> usualStackOf(Row method) {
    return usualStack(
        sample -> {
          List<Frame> stack = shownStackOf(sample);
          return stack.stream()
              .skip(method.self() > 0 ? stack.size() - 1 : 0)
              .anyMatch(frame -> frame.method().qualifiedName().equals(method.name()));
        });
  }

  /** For each group of samples, the most telling method with the most time. */
  <K> Map<K, Method> busiestBy(Function<Sample, @Nullable K> groupOf) {
    Map<K, Map<Method, Long>> groups = new HashMap<>();
    for (Sample sample : samples) {
      K group = groupOf.apply(sample);
      Method method = tellingOf(sample);
      if (group != null && method != null) {
        groups
            .computeIfAbsent(group, it -> new HashMap<>())
            .merge(method, sample.value(), Long::sum);
      }
    }
    Map<K, Method> busiest = new HashMap<>();
    groups.forEach((group, methods) -> busiest.compute(group, (it, none) -> largest(methods)));
    return busiest;
  }

  List<Sample> samples() {
    return samples;
  }

  double cores(long nanos) {
    return Snapshot.shareOf((double) nanos, (double) recent.windowNanos());
  }

  private void add(Sample sample, Map<String, Sum> sums) {
    List<Frame> stack = shownStackOf(sample);
    Set<String> seen = new HashSet<>();
    for (int depth = stack.size() - 1; depth >= 0; depth--) {
      Frame frame = stack.get(depth);
      String name = frame.method().qualifiedName();
      boolean isLeaf = seen.isEmpty();
      if ((isLeaf || !frame.kind().isMarker()) && seen.add(name)) {
        Sum sum = sums.computeIfAbsent(name, it -> new Sum());
        sum.total += sample.value();
        sum.self += isLeaf ? sample.value() : 0;
        Method caller = isLeaf ? tellingOf(sample) : null;
        if (caller != null && !caller.className().isEmpty()) {
          sum.callers.merge(caller, sample.value(), Long::sum);
        }
      }
    }
  }

  /** The JIT's and the collector's hundreds of functions say less than one row for each pool. */
  private List<Frame> shownStackOf(Sample sample) {
    List<Frame> stack = recent.stackOf(sample);
    return stack.stream().noneMatch(frame -> frame.kind().isJava() || frame.equals(Frame.MISSED))
        ? List.of(Frame.thread(ThreadIdentity.poolOf(sample.thread().name())))
        : stack;
  }

  /** The innermost of the application, or else of a library, of Java, or of the stack. */
  private @Nullable Method tellingOf(Sample sample) {
    return telling.computeIfAbsent(
        sample.stack(),
        stack -> {
          Frame best = null;
          for (Frame frame : recent.stackOf(sample)) {
            boolean isBetter =
                best == null
                    || !best.kind().isJava()
                    || (frame.kind().isJava() && !ownerOf(best).outranks(ownerOf(frame)));
            best = isBetter && !frame.kind().isMarker() ? frame : best;
          }
          return best == null ? null : best.method();
        });
  }

  private Owner ownerOf(Frame frame) {
    return frame.kind() == FrameKind.NATIVE_METHOD
        ? Owner.JDK
        : recent.ownership().of(frame.method().qualifiedName());
  }

  private List<Frame> usualStack(Predicate<Sample> wanted) {
    Map<List<Frame>, Long> stacks = new HashMap<>();
    samples.stream()
        .filter(wanted)
        .forEach(sample -> stacks.merge(recent.stackOf(sample), sample.value(), Long::sum));
    List<Frame> usual = largest(stacks);
    return usual == null ? List.of() : usual;
  }

  private static <K> @Nullable K largest(Map<K, Long> sums) {
    return sums.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }
}
