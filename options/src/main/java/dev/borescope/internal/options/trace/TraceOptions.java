package dev.borescope.internal.options.trace;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.values.MethodPattern;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code -Xtrace:} in OpenJ9, which the command checks and the agent applies. An
 * instance never changes once it is handed out. Wrong text is a {@link BadInputException}.
 */
public final class TraceOptions implements Cloneable {
  public static final int MAX_BOX_BYTES = 1 << 30;
  public static final int MIN_BLOCK_BYTES = 4096;

  /** The warning for {@code methods=} on its own. */
  public static final String NO_DESTINATION =
      "The methods are not recorded, since mt has no destination; add maximal=mt.";

  private static final String DEFAULTS = "maximal=all{level2},exception=gc{gclogger}";
  private static final String KEYWORDS =
      " maximal minimal exception count print iprint external none methods trigger buffers"
          + " blackbox clock output exception.output maxstringlength stackdepth sleeptime suspend"
          + " resume suspendcount resumecount properties what help snap mask masktext dynamic nodynamic ";

  /** J9 has these for parts of itself that have no counterpart. They are taken, with a warning. */
  private static final String IDLE_KEYWORDS =
      " fatalassert nofatalassert stackcompressionlevel format debug ";

  private static final int DEFAULT_BOX_BYTES = 16 << 20;
  private static final int MIN_BLOCKS = 32;

  /** What is shown and saved in place of that option, which may spell out a secret. */
  private static final String TEXT_MASKS_SHOWN = "masktext=***";

  /** Switches destinations on or off. */
  private record Rule(int routes, boolean on, List<Selector> selectors) {}

  private List<String> latest = new ArrayList<>();

  /** About those. */
  private Set<String> warnings = new LinkedHashSet<>();

  // By text, so that one given again replaces itself, and switching to and fro takes no memory.
  private Set<String> inForce = new LinkedHashSet<>();
  private Map<String, Rule> rules = new LinkedHashMap<>();
  private Map<String, MethodPattern> methods = new LinkedHashMap<>();
  private Map<String, Trigger> triggers = new LinkedHashMap<>();
  private Map<String, MethodPattern> masked = new LinkedHashMap<>();
  private Map<String, TextMask> textMasks = new LinkedHashMap<>();

  private boolean running;
  private int blockBytes = 8 << 10;

  /** Zero unless it was given. */
  private int boxBytes;

  private boolean dynamic = true;
  private boolean coarseClock;
  private @Nullable OutputSpec output;
  private @Nullable OutputSpec exceptionOutput;
  private int maxStringLength = 32;
  private int stackDepth = Integer.MAX_VALUE;
  private long sleepNanos = 30_000_000_000L;
  private int threadSuspensions;
  private String countKeyword = "";

  private TraceOptions() {}

  /** The defaults, and then these options. */
  public static TraceOptions parse(String text) {
    TraceOptions options = unchecked(text);
    if (options.boxBytes() < MIN_BLOCKS * options.blockBytes) {
      throw Syntax.wrong("blackbox", "holds fewer than 32 buffers", "raise it, or lower buffers=");
    }
    return options;
  }

  /** Checks some of the options, and returns them with the contents of any properties file. */
  public static String expand(String text) {
    return unchecked(text).latest();
  }

  private static TraceOptions unchecked(String text) {
    TraceOptions options = new TraceOptions();
    options.applyAll(DEFAULTS);
    options.latest.clear();
    options.applyAll(text);
    return options;
  }

  /** These options, and then some that are given to a running JVM. */
  public TraceOptions plus(String text) {
    TraceOptions next;
    try {
      next = (TraceOptions) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
    next.inForce = new LinkedHashSet<>(inForce);
    next.latest = new ArrayList<>();
    next.warnings = new LinkedHashSet<>();
    next.rules = new LinkedHashMap<>(rules);
    next.methods = new LinkedHashMap<>(methods);
    next.triggers = new LinkedHashMap<>(triggers);
    next.masked = new LinkedHashMap<>(masked);
    next.textMasks = new LinkedHashMap<>(textMasks);
    next.running = true;
    next.applyAll(text);
    return next;
  }

  public static boolean isKeyword(String word) {
    String spaced = ' ' + Syntax.lowerCase(word.strip()) + ' ';
    return spaced.indexOf(' ', 1) == spaced.length() - 1
        && (KEYWORDS.contains(spaced) || IDLE_KEYWORDS.contains(spaced));
  }

  /** The {@link Route} bits of a tracepoint. */
  public int routesOf(Declaration point) {
    int routes = 0;
    for (Rule rule : rules.values()) {
      for (Selector selector : rule.selectors) {
        if (selector.selects(point)) {
          routes = rule.on ? routes | rule.routes : routes & ~rule.routes;
        }
      }
    }
    return routes;
  }

  /** The components that are switched on by name and are not built in, in lower case. */
  public Set<String> applications() {
    Set<String> names = new TreeSet<>();
    for (Rule rule : rules.values()) {
      for (Selector selector : rule.selectors) {
        String name = selector.application();
        if (rule.on && name != null) {
          names.add(name);
        }
      }
    }
    return names;
  }

  /** Whether mt is switched on by its own name, and not only as a part of {@code all}. */
  public boolean namesMethodTrace() {
    for (Rule rule : rules.values()) {
      for (Selector selector : rule.selectors) {
        if (rule.on && selector.namesMethodTrace()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether any of mt has a destination. */
  public boolean routesMethodTrace() {
    for (Declaration point : Tracepoints.all().subList(0, Tracepoints.METHOD_POINTS)) {
      if (routesOf(point) != 0) {
        return true;
      }
    }
    return false;
  }

  /** Every option that still has an effect, in order, the defaults included. Fit for a file. */
  public List<String> inForce() {
    return List.copyOf(inForce);
  }

  /** The options that were last given, with the contents of any properties file. */
  public String latest() {
    return String.join(",", latest);
  }

  /** The same, fit for a file. */
  public String latestShown() {
    StringJoiner text = new StringJoiner(",");
    for (String option : latest) {
      text.add(shown(option));
    }
    return text.toString();
  }

  /** A sentence for each of the last options that will not do what it says. */
  public List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    String given = latest();
    for (Trigger trigger : triggers.values()) {
      Selector selector = trigger.tracepoints;
      if (selector != null && given.contains(trigger.text)) {
        String warning = selector.warning();
        if (warning != null) {
          all.add(warning);
        } else if (selector.application() == null && !routesAnyOf(selector)) {
          all.add(
              "'"
                  + trigger.text
                  + "' acts only while its tracepoints have a destination, such as maximal=.");
        }
      }
    }
    return all;
  }

  private boolean routesAnyOf(Selector selector) {
    for (Declaration point : Tracepoints.all()) {
      if (selector.selects(point) && routesOf(point) != 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the last options included a word such as {@code what}, which asks for one deed. */
  public boolean asks(String keyword) {
    return latest.contains(keyword);
  }

  public boolean suspends() {
    return latest.lastIndexOf("suspend") > latest.lastIndexOf("resume");
  }

  public TracedMethods methods() {
    return new TracedMethods(methods.values(), masked.values(), triggers.values());
  }

  public List<TextMask> textMasks() {
    return List.copyOf(textMasks.values());
  }

  public List<Trigger> triggers() {
    return List.copyOf(triggers.values());
  }

  /** The size of one buffer. */
  public int blockBytes() {
    return blockBytes;
  }

  /** Unless it was given, it grows to hold some dozens of large buffers. */
  public int boxBytes() {
    return boxBytes > 0
        ? boxBytes
        : Math.max(DEFAULT_BOX_BYTES, (2 * MIN_BLOCKS * blockBytes) & -4096);
  }

  /** Whether a thread waits for an output file that lags, where it could drop events. */
  public boolean isDynamic() {
    return dynamic;
  }

  public boolean hasCoarseClock() {
    return coarseClock;
  }

  public @Nullable OutputSpec output() {
    return output;
  }

  public @Nullable OutputSpec exceptionOutput() {
    return exceptionOutput;
  }

  public int maxStringLength() {
    return maxStringLength;
  }

  public int stackDepth() {
    return stackDepth;
  }

  public long sleepNanos() {
    return sleepNanos;
  }

  /** Each thread's count before any action. It traces while the count is zero or less. */
  public int threadSuspensions() {
    return threadSuspensions;
  }

  private void applyAll(String text) {
    for (String option : Syntax.split(text)) {
      if (!option.isEmpty()) {
        apply(option, false);
      }
    }
    for (Trigger trigger : triggers.values()) {
      if (trigger.dumpsMemory() && !(masked.isEmpty() && textMasks.isEmpty())) {
        throw Syntax.wrong(
            trigger.text, "would write the masked values to a dump", "drop it, or the masks");
      }
    }
  }

  private static String shown(String option) {
    return option.startsWith("masktext=") ? TEXT_MASKS_SHOWN : option;
  }

  private void apply(String option, boolean inFile) {
    int equals = option.indexOf('=');
    String keyword = Syntax.lowerCase((equals < 0 ? option : option.substring(0, equals)).strip());
    String value = equals < 0 ? "" : option.substring(equals + 1).strip();
    if (keyword.equals("nodynamic") || keyword.equals("dynamic")) {
      // OpenJ9's manual leaves out the braces of 'buffers' in a properties file.
      apply("buffers=" + option, inFile);
      return;
    }
    if (keyword.equals("properties")) {
      if (inFile) {
        throw Syntax.wrong(option, "is inside a properties file", "name each file on its own");
      }
      applyFile(value.isEmpty() ? "IBMTRACE.properties" : Syntax.list(value).get(0));
      return;
    }
    if (!isKeyword(keyword)) {
      throw Syntax.wrong(
          keyword, "is not an option", "the option 'help' lists them, and a list needs braces");
    }
    if (IDLE_KEYWORDS.contains(' ' + keyword + ' ')) {
      warnings.add("'" + keyword + "' is for a part of J9 that HotSpot lacks, and does nothing.");
      latest.add(option);
      return;
    }
    boolean deed = List.of("suspend", "resume", "what", "help", "snap").contains(keyword);
    if (deed ? equals >= 0 : value.isEmpty() && Route.named(keyword) == 0) {
      throw Syntax.wrong(
          option, deed ? "takes no value" : "needs a value", "the option 'help' shows the forms");
    }
    String text = value.isEmpty() ? keyword : keyword + '=' + value;
    if (Route.named(keyword) != 0) {
      addRule(text, Route.named(keyword), value.isEmpty() ? "all" : value);
    } else if (!deed) {
      set(keyword, value);
    } else if (keyword.equals("snap") && !running) {
      throw Syntax.wrong(
          keyword, "needs a JVM that is being traced", "give it to 'borescope trace'");
    }
    latest.add(text);
    if (!deed) {
      inForce.remove(shown(text));
      inForce.add(shown(text));
    }
  }

  private void set(String keyword, String value) {
    switch (keyword) {
      case "methods" -> addMethods(value, methods);
      case "mask" -> addMethods(value, masked);
      case "masktext" -> addTextMasks(value);
      case "trigger" -> addTriggers(value);
      case "buffers" -> setBuffers(value);
      case "blackbox" ->
          boxBytes =
              (int) Syntax.size(fixed(keyword, value), 256 << 10, MAX_BOX_BYTES, "256k to 1g")
                  & -4096;
      case "clock" -> coarseClock = isSecond(fixed(keyword, value), "precise", "coarse");
      case "output" -> output = OutputSpec.parse(fixed(keyword, value), true);
      case "exception.output" -> exceptionOutput = OutputSpec.parse(fixed(keyword, value), false);
      case "maxstringlength" -> maxStringLength = Syntax.number(value, 0, 128);
      case "stackdepth" -> stackDepth = Syntax.number(value, 1, Integer.MAX_VALUE);
      case "sleeptime" -> sleepNanos = Syntax.nanos(value);
      default -> setThreadCount(keyword, Syntax.number(value, 0, 1_000_000));
    }
  }

  private String fixed(String keyword, String value) {
    if (running) {
      throw Syntax.wrong(
          keyword + '=' + value, "cannot change while tracing", "give it at the start");
    }
    return value;
  }

  private static boolean isSecond(String word, String first, String second) {
    if (!word.equalsIgnoreCase(first) && !word.equalsIgnoreCase(second)) {
      throw Syntax.wrong(word, "is not a choice", "use " + first + " or " + second);
    }
    return word.equalsIgnoreCase(second);
  }

  private void setBuffers(String value) {
    for (String field : Syntax.list(value)) {
      if (!field.isEmpty() && Character.isDigit(field.charAt(0))) {
        int bytes = (int) Syntax.size(fixed("buffers", field), 1000, 16 << 20, "1000 to 16m");
        blockBytes = Math.max(MIN_BLOCK_BYTES, (bytes + 63) & -64);
      } else {
        dynamic = isSecond(field, "nodynamic", "dynamic");
      }
    }
  }

  private void setThreadCount(String keyword, int count) {
    if (!countKeyword.isEmpty() && !countKeyword.equals(keyword)) {
      throw Syntax.wrong(keyword, "contradicts " + countKeyword, "give only one of them");
    }
    countKeyword = keyword;
    threadSuspensions = keyword.equals("resumecount") ? count : 1 - count;
  }

  private void addRule(String text, int routes, String value) {
    boolean negated = value.startsWith("!");
    List<String> specs = Syntax.list(negated ? value.substring(1).strip() : value);
    negated |= specs.get(0).startsWith("!");
    List<Selector> selectors = new ArrayList<>();
    for (String spec : specs) {
      selectors.addAll(Selector.parse(negated && spec.startsWith("!") ? spec.substring(1) : spec));
    }
    boolean on = !negated && routes != Route.ALL;
    for (Selector selector : selectors) {
      String warning = on ? selector.warning() : null;
      if (warning != null) {
        warnings.add(warning);
      }
    }
    putLast(rules, text, new Rule(routes, on, selectors));
  }

  private void addTextMasks(String value) {
    for (String text : Syntax.list(value)) {
      textMasks.putIfAbsent(text, new TextMask(text));
    }
    if (textMasks.size() > TextMask.MAX_COUNT) {
      throw Syntax.wrong("masktext", "has over " + TextMask.MAX_COUNT + " members", "give fewer");
    }
  }

  private static void addMethods(String value, Map<String, MethodPattern> methods) {
    for (String text : Syntax.list(value)) {
      putLast(methods, text, new MethodPattern(text));
    }
  }

  /** A clause that is given again starts its counts again. */
  private void addTriggers(String value) {
    for (String text : Syntax.list(value)) {
      if (text.equalsIgnoreCase("none")) {
        triggers.clear();
      } else {
        putLast(triggers, text, new Trigger(text));
      }
    }
  }

  private static <T> void putLast(Map<String, T> ordered, String text, T member) {
    ordered.remove(text);
    ordered.put(text, member);
  }

  private void applyFile(String name) {
    List<String> lines = PropertiesFile.lines(name);
    for (int index = 0; index < lines.size(); index++) {
      try {
        for (String option : PropertiesFile.optionsIn(lines.get(index))) {
          apply(option, true);
        }
      } catch (BadInputException e) {
        throw new BadInputException("line " + (index + 1) + " of " + name + ": " + e.getMessage());
      }
    }
  }
}
