package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
import static dev.borescope.jvmti.Capability.TAG_OBJECTS;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Heap;
import dev.borescope.jvmti.Heap.Batch;
import dev.borescope.jvmti.Heap.ClassTotal;
import dev.borescope.jvmti.Heap.HeapObject;
import dev.borescope.jvmti.Heap.HeapReference;
import dev.borescope.jvmti.Heap.HeapValue;
import dev.borescope.jvmti.Heap.TaggedObject;
import dev.borescope.jvmti.HeapFilter;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.LegacyHeap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class HeapImpl implements Heap {
  private final Environment environment;

  HeapImpl(Environment environment) {
    this.environment = environment;
  }

  @Override
  public long sizeOf(Object object) {
    return Calls.GetObjectSize(environment.handle(), requireNonNull(object));
  }

  @Override
  public Map<JvmField, @Nullable Object> fieldsOf(Object object) {
    return FieldImpl.values(FieldImpl.ofInstance(environment, object), object);
  }

  @Override
  public List<Referrer> referrersOf(Object object, int limit) {
    return Referrers.of(environment, requireNonNull(object), limit);
  }

  @Override
  public int hashCodeOf(Object object) {
    return Calls.GetObjectHashCode(environment.handle(), requireNonNull(object));
  }

  @Override
  public void collectGarbage() {
    Calls.ForceGarbageCollection(environment.handle());
  }

  @Override
  public void setSamplingInterval(int bytes) {
    Calls.SetHeapSamplingInterval(environment.handle(GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS), bytes);
  }

  /** An environment whose tags are apart from the user's, and go when it closes. */
  private Environment scratch() {
    environment.requireOpen();
    return (Environment) Environment.open(environment.owner(), TAG_OBJECTS);
  }

  @Override
  public List<ClassTotal> histogram() {
    try (Environment scratch = scratch()) {
      List<Class<?>> classes = scratch.classes().loaded();
      for (int index = 0; index < classes.size(); index++) {
        Calls.SetTag(scratch.handle(), classes.get(index), index + 1L);
      }
      long[] counted = Calls.countByClassTag(scratch.handle(), classes.size());
      List<ClassTotal> totals = new ArrayList<>();
      for (int tag = 1; tag <= classes.size(); tag++) {
        if (counted[2 * tag] > 0) {
          totals.add(new ClassTotal(classes.get(tag - 1), counted[2 * tag], counted[2 * tag + 1]));
        }
      }
      totals.sort(Comparator.comparingLong(ClassTotal::bytes).reversed());
      return Collections.unmodifiableList(totals);
    }
  }

  @Override
  public <T> List<T> instancesOf(Class<T> type, int limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("the limit is negative: " + limit);
    }
    return ObjectSearch.instancesOf(environment, requireNonNull(type), limit);
  }

  @Override
  public long tag(Object object) {
    return Calls.GetTag(environment.handle(TAG_OBJECTS), requireNonNull(object));
  }

  @Override
  public void setTag(Object object, long tag) {
    Calls.SetTag(environment.handle(TAG_OBJECTS), requireNonNull(object), tag);
  }

  @Override
  public List<TaggedObject> objectsWithTags(long... tags) {
    for (long tag : tags) {
      if (tag == 0) {
        throw new JvmtiException(JvmtiError.ILLEGAL_ARGUMENT, "0 is not a tag");
      }
    }
    Object[] found =
        Calls.GetObjectsWithTags(environment.handle(TAG_OBJECTS), requireNonNull(tags));
    Object[] objects = (Object[]) found[0];
    boolean[] safe = null;
    if (environment.hasTaggedUnseen && objects.length > 0) {
      try (ObjectSearch search = new ObjectSearch(environment)) {
        safe = search.vet(objects);
      }
    }
    List<TaggedObject> tagged = new ArrayList<>();
    for (int index = 0; index < objects.length; index++) {
      if (safe == null || safe[index]) {
        tagged.add(new TaggedObject(objects[index], ((long[]) found[1])[index]));
      }
    }
    return Collections.unmodifiableList(tagged);
  }

  @Override
  public Batch<HeapObject> objects(HeapFilter filter) {
    return new HeapWalk(environment, filter).objects(HeapWalk.OBJECT_ROWS);
  }

  @Override
  public Batch<HeapValue> values(HeapFilter filter) {
    return new HeapWalk(environment, filter).values();
  }

  @Override
  public Batch<HeapReference> references(HeapFilter filter) {
    return new HeapWalk(environment, filter).references(HeapWalk.REFERENCE_ROWS, null);
  }

  @Override
  public Batch<HeapReference> referencesFrom(Object start, HeapFilter filter) {
    return new HeapWalk(environment, filter)
        .references(HeapWalk.REFERENCE_ROWS, requireNonNull(start));
  }

  @Override
  public LegacyHeap legacy() {
    return new Legacy();
  }

  private final class Legacy implements LegacyHeap {
    @Override
    public Batch<HeapObject> objects(HeapFilter filter) {
      return new HeapWalk(environment, filter).objects(HeapWalk.OLD_OBJECT_ROWS);
    }

    @Override
    public Batch<HeapReference> references(HeapFilter filter) {
      return follow(filter, null);
    }

    @Override
    public Batch<HeapReference> referencesFrom(Object start, HeapFilter filter) {
      return follow(filter, requireNonNull(start));
    }

    private Batch<HeapReference> follow(HeapFilter filter, @Nullable Object start) {
      if (filter.type() != null) {
        throw new IllegalArgumentException(
            "this walk cannot filter by type; tag the class instead");
      }
      return new HeapWalk(environment, filter).references(HeapWalk.OLD_REFERENCE_ROWS, start);
    }
  }
}
