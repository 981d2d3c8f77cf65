package dev.borescope.jvmti;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Says which objects a heap walk reports, and how it tags them. No Java can run during a walk, so
 * this is a description and not a predicate. Start from {@link #all}; each method returns a changed
 * copy.
 *
 * @param type the class of the objects, or null for any; subclasses do not count
 * @param objectTags whether the objects have a tag
 * @param classTags whether their classes have a tag
 * @param minSize in bytes
 * @param limit the most rows in one batch
 * @param firstTag the tag for the first untagged object that is reported; 0 tags nothing
 * @param tagStep what is added to that for each further one
 */
public record HeapFilter(
    @Nullable Class<?> type,
    Tags objectTags,
    Tags classTags,
    long minSize,
    int limit,
    long firstTag,
    long tagStep) {
  public enum Tags {
    ANY,
    TAGGED,
    UNTAGGED
  }

  public HeapFilter {
    requireNonNull(objectTags);
    requireNonNull(classTags);
    if (limit < 0) {
      throw new IllegalArgumentException("the limit is negative: " + limit);
    }
  }

  /** Every object, up to a million rows, tagging none. */
  public static HeapFilter all() {
    return new HeapFilter(null, Tags.ANY, Tags.ANY, 0, 1_000_000, 0, 0);
  }

  public HeapFilter withType(Class<?> type) {
    return new HeapFilter(
        requireNonNull(type), objectTags, classTags, minSize, limit, firstTag, tagStep);
  }

  public HeapFilter withObjectTags(Tags objectTags) {
    return new HeapFilter(type, objectTags, classTags, minSize, limit, firstTag, tagStep);
  }

  public HeapFilter withClassTags(Tags classTags) {
    return new HeapFilter(type, objectTags, classTags, minSize, limit, firstTag, tagStep);
  }

  public HeapFilter withMinSize(long minSize) {
    return new HeapFilter(type, objectTags, classTags, minSize, limit, firstTag, tagStep);
  }

  public HeapFilter withLimit(int limit) {
    return new HeapFilter(type, objectTags, classTags, minSize, limit, firstTag, tagStep);
  }

  /** Gives one tag to each untagged object that is reported. */
  public HeapFilter tagging(long tag) {
    return new HeapFilter(type, objectTags, classTags, minSize, limit, tag, 0);
  }

  /**
   * Gives successive tags to the untagged objects that are reported, so that rows can name them.
   */
  public HeapFilter numberingFrom(long firstTag) {
    return new HeapFilter(type, objectTags, classTags, minSize, limit, firstTag, 1);
  }
}
