package dev.borescope.jvmti;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Says which objects a heap walk reports, and how it tags them. No Java can run during a walk, so
 * this is a description and not a predicate. It is immutable: start from {@link #all}, and each
 * change returns a copy.
 */
public final class HeapFilter {
  public enum Tags {
    ANY,
    TAGGED,
    UNTAGGED
  }

  private final @Nullable Class<?> type;
  private final Tags objectTags;
  private final Tags classTags;
  private final long minSize;
  private final int limit;
  private final long firstTag;
  private final long tagStep;

  private HeapFilter(
      @Nullable Class<?> type,
      Tags objectTags,
      Tags classTags,
      long minSize,
      int limit,
      long firstTag,
      long tagStep) {
    if (limit < 0) {
      throw new IllegalArgumentException("the limit is negative: " + limit);
    }
    this.type = type;
    this.objectTags = requireNonNull(objectTags);
    this.classTags = requireNonNull(classTags);
    this.minSize = minSize;
    this.limit = limit;
    this.firstTag = firstTag;
    this.tagStep = tagStep;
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
    return new HeapFilter(
        type, objectTags, classTags, minSize, limit, firstTag, firstTag == 0 ? 0 : 1);
  }

  /** The class of the objects, without its subclasses; null for any. */
  public @Nullable Class<?> type() {
    return type;
  }

  /** Whether the objects must have a tag. */
  public Tags objectTags() {
    return objectTags;
  }

  /** Whether their classes must have a tag. */
  public Tags classTags() {
    return classTags;
  }

  /** The least size, in bytes. */
  public long minSize() {
    return minSize;
  }

  /** The most rows in one batch. */
  public int limit() {
    return limit;
  }

  /** The tag for the first untagged object that is reported; 0 tags nothing. */
  public long firstTag() {
    return firstTag;
  }

  /** What is added to that for each further one. */
  public long tagStep() {
    return tagStep;
  }
}
