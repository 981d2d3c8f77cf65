package dev.borescope.jvmti;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Objects, tags and heap walks. A tag is a number that this environment keeps for an object without
 * keeping it alive; 0 means none. A walk pauses the application for as long as it takes, and
 * reports objects by their tags. Each method works in the live phase, on any thread, and needs
 * {@link Capability#TAG_OBJECTS} unless it says otherwise.
 */
public interface Heap {
  /**
   * What one walk found.
   *
   * @param complete false if the filter's limit, or 256 MB of rows, cut the walk short. To go on,
   *     tag what is reported and ask only for untagged objects.
   */
  record Batch<T>(List<T> rows, boolean complete) {}

  /**
   * An object that a walk met.
   *
   * @param size in bytes
   * @param length of an array; otherwise, and in the older walks, -1
   */
  record HeapObject(long classTag, long size, long tag, int length) {}

  /** The kinds of reference. From {@link #JNI_GLOBAL} on they are roots, which have no referrer. */
  enum ReferenceKind {
    CLASS,
    FIELD,
    ARRAY_ELEMENT,
    CLASS_LOADER,
    SIGNERS,
    PROTECTION_DOMAIN,
    INTERFACE,
    STATIC_FIELD,
    CONSTANT_POOL,
    SUPERCLASS,
    JNI_GLOBAL,
    SYSTEM_CLASS,
    MONITOR,
    STACK_LOCAL,
    JNI_LOCAL,
    THREAD,
    OTHER
  }

  /**
   * A reference to an object.
   *
   * @param index of the element, constant or local's slot; for a field, JVMTI's index, which counts
   *     the fields of interfaces and superclasses first; otherwise -1
   * @param threadTag for a local, the tag of its thread
   * @param method for a local, the method of its frame
   * @param bytecodeIndex for a stack local in {@link #references}, where its frame is; otherwise -1
   */
  record HeapReference(
      ReferenceKind kind,
      long referrerTag,
      HeapObject referent,
      int index,
      long threadTag,
      Optional<JvmMethod> method,
      int bytecodeIndex) {}

  enum ValueKind {
    FIELD,
    STATIC_FIELD,
    ARRAY,
    STRING
  }

  /**
   * Primitive data in an object, or for a static field in a class.
   *
   * @param index of a field, as in {@link HeapReference}; otherwise -1
   * @param value a box, a copy of the array, or a string
   */
  record HeapValue(ValueKind kind, long classTag, long tag, int index, Object value) {}

  record TaggedObject(Object object, long tag) {}

  /** The instances of exactly one class, and the bytes that they themselves take. */
  record ClassTotal(Class<?> type, long count, long bytes) {}

  /**
   * One reference to an object.
   *
   * @param holder the object that has it, or for a static field the class; null for a root
   * @param index of an array's element or a local's slot; otherwise -1
   * @param thread for a local, unless it is another virtual thread's
   * @param method for a local
   */
  record Referrer(
      ReferenceKind kind,
      @Nullable Object holder,
      Optional<JvmField> field,
      int index,
      Optional<Thread> thread,
      Optional<JvmMethod> method) {}

  /**
   * An object's fields and their {@linkplain JvmField#get values}, those of superclasses first.
   * Needs no capability.
   */
  Map<JvmField, @Nullable Object> fieldsOf(Object object);

  /**
   * What refers to an object, weakly too: fields, elements, locals and other roots. It walks the
   * heap at most twice, and returns at most 50,000. It leaves out holders that {@link #instancesOf}
   * would, and a field that has changed meanwhile. It needs no capability and touches no tag.
   */
  List<Referrer> referrersOf(Object object, int limit);

  /** The bytes that an object itself takes. Needs no capability. */
  long sizeOf(Object object);

  /** A hash that stays the same for an object's life. Needs no capability. */
  int hashCodeOf(Object object);

  /** Collects fully, even under {@code -XX:+DisableExplicitGC}. Needs no capability. */
  void collectGarbage();

  /**
   * Sets the mean bytes between {@link DirectEvent.SampledObjectAlloc} events on a thread, for the
   * whole JVM; 0 samples everything. A thread adopts it after its next sample. Needs only {@link
   * Capability#GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS}.
   */
  void setSamplingInterval(int bytes);

  /**
   * Totals by class, largest first. It counts garbage that is not yet collected, and leaves out
   * classes that load during the call. It needs no capability and touches no tag.
   */
  List<ClassTotal> histogram();

  /**
   * Reachable instances of a type and its subtypes, even if only weakly so. It leaves out the JVM's
   * own objects, and those that the JDK is still constructing. It needs no capability and touches
   * no tag.
   */
  <T> List<T> instancesOf(Class<T> type, int limit);

  long tag(Object object);

  void setTag(Object object, long tag);

  /**
   * The objects that have one of these tags, none of which may be 0. Once this environment has
   * tagged in a walk or listened to allocations, it leaves out what {@link #instancesOf} would, and
   * may walk the heap to tell.
   */
  List<TaggedObject> objectsWithTags(long... tags);

  /**
   * Walks all objects, with garbage that is not yet collected. A walk that tags reports untagged
   * objects only if they are reachable, unless its filter has a type other than {@code Object} or
   * {@code int[]}.
   */
  Batch<HeapObject> objects(HeapFilter filter);

  /**
   * As {@link #objects}, for their primitive data. A filter with a minimum size leaves out fields.
   */
  Batch<HeapValue> values(HeapFilter filter);

  /**
   * Follows every reference from the roots, and reports those whose referent passes the filter. The
   * walk goes on through objects that do not.
   */
  Batch<HeapReference> references(HeapFilter filter);

  /** As {@link #references}, from one object. */
  Batch<HeapReference> referencesFrom(Object start, HeapFilter filter);

  /** The walks of JVMTI 1.0. Needs no capability itself. */
  LegacyHeap legacy();
}
