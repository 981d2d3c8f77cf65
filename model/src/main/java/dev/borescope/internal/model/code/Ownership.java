package dev.borescope.internal.model.code;

import dev.borescope.internal.model.code.KnownPackages.Match;
import dev.borescope.internal.model.code.KnownPackages.Sort;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The one rule for what is the application's code, which every view uses. It goes by names, so it
 * serves any file. {@code docs/profiling.md} states it. Thread-safe.
 */
public final class Ownership {
  /**
   * Scala's {@code $$anonfun} and Kotlin's {@code $$inlined} have source lines, and are not here.
   */
  private static final Pattern GENERATED =
      Pattern.compile(
          "\\$\\$(Lambda|SpringCGLIB|Enhancer|FastClass)|\\$(Proxy\\d|HibernateProxy|MockitoMock|ByteBuddy|Intercepted)"
              + "|_\\$\\$_|__(Accessor|Instantiator)_|_(ClientProxy|Subclass)\\b|\\bjmh_generated\\.");

  private static final Pattern SHADED = Pattern.compile("\\b(shaded?|repackaged|relocated)\\.");

  /** Where open source lives. Companies' own code is mostly under {@code com} or a country. */
  private static final Pattern PUBLIC_DOMAIN = Pattern.compile("(org|io|net|com\\.github)\\.");

  private static final Pattern EXAMPLES = Pattern.compile("(example|sample|demo|benchmark)s?\\.");

  private final List<String> chosen;

  /** Of the entry classes, each with a final dot. */
  private final Set<String> projects = new HashSet<>();

  private final Set<String> organisations = new HashSet<>();
  private final Map<String, Owner> owners = new ConcurrentHashMap<>();

  /**
   * @param chosen the packages or classes that the user named. If there are any, no other is the
   *     application's
   * @param entryClasses main classes, tests and benchmarks. Those of launchers are ignored
   */
  public Ownership(Collection<String> chosen, Collection<String> entryClasses) {
    this.chosen = List.copyOf(chosen);
    for (String entry : entryClasses) {
      if (entry.contains(".") && !isHost(entry)) {
        Match known = KnownPackages.find(entry);
        if (known != null) {
          projects.add(projectOf(entry, known));
        } else {
          organisations.add(organisationOf(entry));
        }
      }
    }
  }

  /** Takes a class's name with dots. A method's name may follow it. */
  public Owner of(String name) {
    return owners.computeIfAbsent(name, this::decide);
  }

  public boolean isApplication(String name) {
    return of(name) == Owner.APPLICATION;
  }

  /** Whether a class comes with the platform, whatever the user has chosen. */
  public static boolean isJdk(String name) {
    Match known = KnownPackages.find(name);
    return known != null && known.sort() == Sort.JDK;
  }

  /** Whether a class only starts other code, so that being the main class says nothing. */
  static boolean isHost(String name) {
    Match known = KnownPackages.find(name);
    return known != null
        && (known.sort() == Sort.JDK || known.sort() == Sort.HOST)
        && !isExample(name, known);
  }

  private Owner decide(String name) {
    if (GENERATED.matcher(name).find()) {
      return Owner.JDK;
    }
    if (chosen.stream().anyMatch(it -> isWithin(name, it))) {
      return Owner.APPLICATION;
    }
    if (isJdk(name)) {
      return Owner.JDK;
    }
    return chosen.isEmpty() && !isLibrary(name) ? Owner.APPLICATION : Owner.LIBRARY;
  }

  private boolean isLibrary(String name) {
    if (isShaded(name)) {
      return true;
    }
    if (projects.stream().anyMatch(name::startsWith)) {
      return false;
    }
    if (KnownPackages.find(name) != null) {
      return true;
    }
    boolean knowsApplication = !projects.isEmpty() || !organisations.isEmpty();
    return knowsApplication
        && PUBLIC_DOMAIN.matcher(name).lookingAt()
        && !organisations.contains(organisationOf(name))
        && organisations.stream().noneMatch(it -> name.contains('.' + it + '.'));
  }

  /** Not {@code .io.}, since {@code com.shop.io.netty} could well be the shop's own. */
  private static boolean isShaded(String name) {
    for (String domain : List.of(".com.", ".org.", ".net.", ".jakarta.")) {
      int at = name.indexOf(domain);
      if (at >= 0 && KnownPackages.find(name.substring(at + 1)) != null) {
        return true;
      }
    }
    return SHADED.matcher(name).find();
  }

  static boolean isWithin(String name, String outer) {
    return name.startsWith(outer)
        && (name.length() == outer.length() || ".$".indexOf(name.charAt(outer.length())) >= 0);
  }

  private static String projectOf(String entry, Match known) {
    int next = entry.indexOf('.', known.prefix().length());
    boolean isPart = known.sort() == Sort.UMBRELLA || isExample(entry, known);
    return isPart && next >= 0 ? entry.substring(0, next + 1) : known.prefix();
  }

  private static boolean isExample(String name, Match known) {
    return EXAMPLES.matcher(name.substring(known.prefix().length())).lookingAt();
  }

  /**
   * It is {@code shop} for {@code com.shop}, {@code io.shop}, {@code io.github.shop} and itself.
   */
  private static String organisationOf(String name) {
    String[] parts = name.split("\\.", 4);
    int at = parts.length > 2 && parts[0].length() <= 3 ? 1 : 0;
    return parts.length > 3 && Set.of("github", "co", "com", "org", "ac").contains(parts[1])
        ? parts[2]
        : parts[at];
  }
}
