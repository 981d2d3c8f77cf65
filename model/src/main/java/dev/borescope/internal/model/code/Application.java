package dev.borescope.internal.model.code;

import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the user, the recordings and one tree of stacks say of where the application's code is. */
public final class Application {
  private static final Pattern MAIN_CLASS = Pattern.compile(".*\\.(?!JAR$)\\p{Lu}[^.]*");
  private static final Pattern TEST = Pattern.compile("(Tests?|TestCase|IT)(\\$\\w+)?$");
  private static final String BENCHMARK_STUBS = ".jmh_generated.";

  private final StackTree stacks;
  private final Set<String> recorded = new HashSet<>();
  private final Set<String> entryClasses = new HashSet<>();
  private List<String> chosen = List.of();

  public Application(StackTree stacks) {
    this.stacks = stacks;
  }

  /** Takes the packages of {@code --app}. If there are any, the recordings' own are ignored. */
  public void choose(List<String> packages) {
    chosen = List.copyOf(packages);
  }

  /** Takes those that a recording was made with. */
  public void addRecorded(List<String> packages) {
    recorded.addAll(packages);
  }

  /** Takes a main class as the launcher does, perhaps after its module. A jar is ignored. */
  public void addProgram(String program) {
    if (MAIN_CLASS.matcher(program).matches()) {
      entryClasses.add(program.substring(program.lastIndexOf('/') + 1));
    }
  }

  /** Takes all that is known of another, such as the whole of which this is a filtered part. */
  public void addAll(Application other) {
    chosen = chosen.isEmpty() ? other.chosen : chosen;
    recorded.addAll(other.recorded);
    entryClasses.addAll(other.allEntryClasses());
  }

  /** It may cost a pass over the stacks. */
  public Ownership ownership() {
    return new Ownership(chosen.isEmpty() ? recorded : chosen, allEntryClasses());
  }

  /** Whether some frame is in a package or class. */
  public boolean hasFramesIn(String name) {
    return stacks.frames().stream()
        .anyMatch(frame -> Ownership.isWithin(frame.method().qualifiedName(), name));
  }

  /** Only a stack's outermost counts, since an application may call a library's main method. */
  private Set<String> allEntryClasses() {
    Set<String> found = new HashSet<>(entryClasses);
    List<Frame> frames = stacks.frames();
    BitSet candidates = new BitSet();
    IntStream.range(0, frames.size())
        .filter(frame -> mayBeEntry(frames.get(frame)))
        .forEach(candidates::set);
    BitSet entered = new BitSet();
    for (int stack = 1; stack < stacks.size() && !candidates.isEmpty(); stack++) {
      if (entered.get(stacks.parent(stack))) {
        entered.set(stack);
      } else if (candidates.get(stacks.frameId(stack)) && isEntry(stack)) {
        entered.set(stack);
        found.add(stacks.leaf(stack).method().className());
      }
    }
    return found;
  }

  private static boolean mayBeEntry(Frame frame) {
    Method method = frame.method();
    return frame.kind().isJava()
        && (isMainOrBenchmark(method) || TEST.matcher(method.className()).find())
        && !Ownership.isHost(method.className());
  }

  private static boolean isMainOrBenchmark(Method method) {
    return method.name().equals("main") || method.className().contains(BENCHMARK_STUBS);
  }

  /** Libraries have classes such as {@code NodeTest} too, but none is called by reflection. */
  private boolean isEntry(int stack) {
    if (isMainOrBenchmark(stacks.leaf(stack).method())) {
      return true;
    }
    int caller = stacks.parent(stack);
    while (caller != StackTree.ROOT && !stacks.leaf(caller).kind().isJava()) {
      caller = stacks.parent(caller);
    }
    String callerClass = caller == StackTree.ROOT ? "" : stacks.leaf(caller).method().className();
    return callerClass.startsWith("jdk.internal.reflect.")
        || callerClass.startsWith("java.lang.invoke.")
        || callerClass.startsWith("java.lang.reflect.");
  }
}
