package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.TAG_OBJECTS;

import dev.borescope.jvmti.Classes.Status;
import dev.borescope.jvmti.JvmMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds objects in the heap that an agent can safely be given. The heap also has the JVM's own:
 * those of the class data archive, whose classes may be unlinked or not loaded, stack chunks, and
 * the {@linkplain Unfinished unfinished}. A search has its own environment, so it touches no tag of
 * the agent's, and serves once.
 */
final class ObjectSearch implements AutoCloseable {
  // The bits of a tag, as in object_search.c.
  private static final long WANTED_CLASS = 1;
  private static final long WANTED_OBJECT = 2;
  private static final long FOUND = 4;

  static final String STACK_CHUNK = "jdk.internal.vm.StackChunk";

  private final Environment scratch;
  private final Set<Class<?>> loaded;
  private final Map<Class<?>, Boolean> usableClasses = new HashMap<>();

  /** The tags of the objects that were the receiver of some frame, and of a JDK constructor's. */
  private final Set<Long> receivers = new HashSet<>();

  private final Set<Long> constructing = new HashSet<>();

  ObjectSearch(Environment environment) {
    environment.requireOpen();
    scratch = (Environment) Environment.open(environment.owner(), TAG_OBJECTS);
    try {
      loaded = new HashSet<>(scratch.classes().loaded());
    } catch (RuntimeException | Error e) {
      scratch.close();
      throw e;
    }
  }

  /** Up to {@code limit} reachable instances of a type and its subtypes. */
  static <T> List<T> instancesOf(Environment environment, Class<T> type, int limit) {
    // What is withheld counts in the walk, so a walk that was cut may have to go further.
    for (long sought = limit; ; sought = 2 * sought + 16) {
      try (ObjectSearch search = new ObjectSearch(environment)) {
        for (Class<?> each : search.loaded) {
          if (type.isAssignableFrom(each) && search.isUsable(each)) {
            Calls.SetTag(search.scratch.handle(), each, WANTED_CLASS);
          }
        }
        // The archive has instances only of the JDK's classes.
        boolean isCut = search.walk(sought, !Unfinished.isOfJdk(type));
        List<T> found = search.found(type, limit);
        if (!isCut || found.size() == limit) {
          return Collections.unmodifiableList(found);
        }
      }
    }
  }

  private <T> List<T> found(Class<T> type, int limit) {
    long[] tags = Arrays.copyOf(new long[] {FOUND, FOUND | WANTED_CLASS}, 2 + receivers.size());
    int count = 2;
    for (long tag : receivers) {
      if (!constructing.contains(tag)) {
        tags[count++] = tag;
      }
    }
    List<T> found = new ArrayList<>();
    Object[] objects =
        (Object[]) Calls.GetObjectsWithTags(scratch.handle(), Arrays.copyOf(tags, count))[0];
    for (int index = 0; index < objects.length && found.size() < limit; index++) {
      if (isWhole(objects[index])) {
        found.add(type.cast(objects[index]));
      }
    }
    return found;
  }

  /** Says which of some objects, which were tagged unseen, an agent can be given. */
  boolean[] vet(Object[] objects) {
    boolean[] safe = new boolean[objects.length];
    long doubts = 0;
    for (int index = 0; index < objects.length; index++) {
      safe[index] = isWhole(objects[index]);
      if (safe[index] && needsWalk(objects[index])) {
        Calls.SetTag(scratch.handle(), objects[index], WANTED_OBJECT);
        doubts++;
      }
    }
    if (doubts > 0) {
      walk(doubts, false);
      for (int index = 0; index < objects.length; index++) {
        long tag = safe[index] ? Calls.GetTag(scratch.handle(), objects[index]) : 0;
        if (constructing.contains(tag)
            || (tag == WANTED_OBJECT && Unfinished.isOfJdk(objects[index].getClass()))) {
          safe[index] = false;
        }
      }
    }
    return safe;
  }

  /** Whether the object could be under construction, or be in the archive and hold what is not. */
  private static boolean needsWalk(Object object) {
    Class<?> type = object.getClass();
    if (!Unfinished.isOfJdk(type)) {
      return Unfinished.hasGuardedConstructor(type);
    }
    // A string or a class is finished as soon as it is not blank.
    return type.isArray()
        ? object instanceof Object[]
        : type != Object.class && type != String.class && type != Class.class;
  }

  /** Returns whether it stopped for having found enough. */
  private boolean walk(long sought, boolean followsJvmRoots) {
    long[] words = Calls.searchHeap(scratch.handle(), sought, followsJvmRoots);
    for (int at = 1; at < words.length; at += 2) {
      receivers.add(words[at]);
      Optional<JvmMethod> method = scratch.methods().find(words[at + 1]);
      if (method.isPresent() && Unfinished.isGuardedConstructor(method.get())) {
        constructing.add(words[at]);
      }
    }
    return words[0] != 0;
  }

  private boolean isWhole(Object object) {
    // An archived object whose class is not loaded has none, which Java cannot even ask about.
    Class<?> type = (Class<?>) Calls.classOf(object);
    if (type == null || !isUsable(type) || Unfinished.isBlank(object)) {
      return false;
    }
    // The JVM also makes mirrors for classes that it then fails to define, or only redefines with.
    return !(object instanceof Class<?> mirror) || loaded.contains(mirror) || isPrimitive(mirror);
  }

  /** A mirror whose class has been freed also says that it is primitive. */
  private static boolean isPrimitive(Class<?> mirror) {
    return List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class)
        .contains(mirror);
  }

  /** Calling a method of an instance of an unlinked class jumps to address zero. */
  private boolean isUsable(Class<?> type) {
    Boolean usable = usableClasses.get(type);
    if (usable == null) {
      usable =
          type.isArray()
              || !Unfinished.isOfJdk(type)
              || (scratch.classes().status(type).contains(Status.PREPARED)
                  && !type.getName().equals(STACK_CHUNK));
      usableClasses.put(type, usable);
    }
    return usable;
  }

  @Override
  public void close() {
    scratch.close();
  }
}
