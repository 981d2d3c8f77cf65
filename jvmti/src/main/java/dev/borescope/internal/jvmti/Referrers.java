package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.TAG_OBJECTS;

import dev.borescope.jvmti.Heap.ReferenceKind;
import dev.borescope.jvmti.Heap.Referrer;
import dev.borescope.jvmti.JvmMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds what refers to one object. It tags only that, the threads and the referrers. */
final class Referrers {
  /** As in {@code object_search.c}. */
  private static final long SOUGHT = 1;

  private static final int ROW_WORDS = 5;
  private static final int MOST = 50_000;

  /** The API's own frames hold the object too. */
  private static final int OWN_ROWS = 32;

  private final Environment environment;
  private final Object sought;
  private final Map<Long, Object> byTag = new HashMap<>();
  private final Set<Long> withFieldsListed = new HashSet<>();
  private final List<Referrer> found = new ArrayList<>();

  private Referrers(Environment environment, Object sought) {
    this.environment = environment;
    this.sought = sought;
  }

  static List<Referrer> of(Environment environment, Object sought, int limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("the limit is negative: " + limit);
    }
    environment.requireOpen();
    long[] rows;
    Object[] tagged;
    try (Environment scratch = (Environment) Environment.open(environment.owner(), TAG_OBJECTS)) {
      long firstFree = tagThreads(scratch);
      Calls.SetTag(scratch.handle(), sought, SOUGHT);
      rows = Calls.findReferrers(scratch.handle(), firstFree, Math.min(limit, MOST) + OWN_ROWS);
      tagged = withTags(scratch, rows);
    }
    // Made only now, or it would be a referrer itself.
    Referrers referrers = new Referrers(environment, sought);
    referrers.keepSafe((Object[]) tagged[0], (long[]) tagged[1]);
    for (int at = 0; at < rows.length; at += ROW_WORDS) {
      referrers.add(rows, at);
    }
    return List.copyOf(referrers.found.subList(0, Math.min(limit, referrers.found.size())));
  }

  /** Returns the next free tag. */
  private static long tagThreads(Environment scratch) {
    long tag = SOUGHT + 1;
    for (Object thread : Calls.GetAllThreads(scratch.handle())) {
      Calls.SetTag(scratch.handle(), thread, tag++);
    }
    Calls.SetTag(scratch.handle(), Thread.currentThread(), tag++);
    return tag;
  }

  /** HotSpot compares each tag with each tagged object, hence {@link #MOST}. */
  private static Object[] withTags(Environment scratch, long[] rows) {
    return Calls.GetObjectsWithTags(
        scratch.handle(),
        IntStream.range(0, rows.length)
            .filter(at -> at % ROW_WORDS == 1 || at % ROW_WORDS == 3)
            .mapToLong(at -> Math.max(SOUGHT, rows[at]))
            .distinct()
            .toArray());
  }

  private void keepSafe(Object[] objects, long[] tags) {
    try (ObjectSearch search = new ObjectSearch(environment)) {
      boolean[] safe = search.vet(objects);
      for (int at = 0; at < objects.length; at++) {
        if (safe[at]) {
          byTag.put(tags[at], objects[at]);
        }
      }
    }
  }

  private void add(long[] rows, int at) {
    ReferenceKind kind = HeapWalk.kindOf((int) rows[at]);
    long tag = rows[at + 1];
    Object holder = byTag.get(tag);
    Optional<JvmMethod> method =
        rows[at + 4] == 0 ? Optional.empty() : environment.methods().find(rows[at + 4]);
    if ((tag != 0 && holder == null)
        || (method.isPresent() && Environment.isOwn(method.get().declaringClass().getName()))) {
      return;
    }
    if (holder != null && (kind == ReferenceKind.FIELD || kind == ReferenceKind.STATIC_FIELD)) {
      if (withFieldsListed.add(tag)) {
        addFields(kind, holder);
      }
      return;
    }
    Optional<Thread> thread = Optional.ofNullable((Thread) byTag.get(rows[at + 3]));
    found.add(new Referrer(kind, holder, Optional.empty(), (int) rows[at + 2], thread, method));
  }

  /** HotSpot numbered the fields in a walk wrongly before JDK 22, so they are read instead. */
  private void addFields(ReferenceKind kind, Object holder) {
    boolean isStatic = kind == ReferenceKind.STATIC_FIELD;
    for (FieldImpl field :
        isStatic
            ? FieldImpl.staticsOf(environment, (Class<?>) holder)
            : FieldImpl.ofInstance(environment, holder)) {
      if (field.refersTo(isStatic ? null : holder, sought)) {
        found.add(
            new Referrer(kind, holder, Optional.of(field), -1, Optional.empty(), Optional.empty()));
      }
    }
  }
}
