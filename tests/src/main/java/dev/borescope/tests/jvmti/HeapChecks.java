package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.that;
import static dev.borescope.tests.jvmti.Expect.thrown;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Heap.Batch;
import dev.borescope.jvmti.Heap.ClassTotal;
import dev.borescope.jvmti.Heap.HeapObject;
import dev.borescope.jvmti.Heap.HeapReference;
import dev.borescope.jvmti.Heap.HeapValue;
import dev.borescope.jvmti.Heap.ReferenceKind;
import dev.borescope.jvmti.Heap.TaggedObject;
import dev.borescope.jvmti.Heap.ValueKind;
import dev.borescope.jvmti.HeapFilter;
import dev.borescope.jvmti.HeapFilter.Tags;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.QueuedEvent.ObjectFree;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

public final class HeapChecks extends Checks {
  private static final long NODE_CLASS = 77;

  static class Node {
    static short made = 9;
    @Nullable Object next;
    double weight;

    Node(@Nullable Object next, double weight) {
      this.next = next;
      this.weight = weight;
    }
  }

  static final class Leaf extends Node {
    Leaf() {
      super(null, 0);
    }
  }

  private final Leaf leaf = new Leaf();
  private final Node tail = new Node(leaf, 2.5);
  private final Node head = new Node(tail, 1.5);

  public void tagsObjectsAndHearsWhenTheyGo() {
    Queue<ObjectFree> freed = collect(ObjectFree.class);
    heap.setTag(head, -5);
    for (long tag = 1; tag <= 20_000; tag++) {
      heap.setTag(new Object(), tag);
    }
    equal(List.of(heap.tag(head), heap.tag(tail)), List.of(-5L, 0L));
    equal(heap.objectsWithTags(-5, -6), List.of(new TaggedObject(head, -5)));
    refused(JvmtiError.ILLEGAL_ARGUMENT, () -> heap.objectsWithTags(0));
    heap.collectGarbage();
    eventually(() -> freed.size() == 20_000);
    equal(freed.stream().mapToLong(ObjectFree::tag).sum(), 20_000L * 20_001 / 2);
    equal(events.lostCount(), 0L);
    equal(heap.hashCodeOf(head), System.identityHashCode(head));
    equal(heap.sizeOf(new long[100]) - heap.sizeOf(new long[0]), 800L);
  }

  public void countsAndFindsInstances() {
    heap.setTag(Node.class, NODE_CLASS);
    heap.collectGarbage();
    List<ClassTotal> histogram = heap.histogram();
    that(
        histogram.contains(new ClassTotal(Node.class, 2, 2 * heap.sizeOf(head))), histogram.size());
    that(histogram.get(0).bytes() >= histogram.get(1).bytes(), histogram.get(0));
    equal(new Node(null, 3).weight, 3.0);
    equal(Set.copyOf(heap.instancesOf(Node.class, 10)), Set.of(head, tail, leaf));
    equal(heap.instancesOf(Node.class, 2).size(), 2);
    equal(List.of(heap.tag(Node.class), heap.tag(head)), List.of(NODE_CLASS, 0L));
  }

  public void walksObjectsInBatches() {
    heap.collectGarbage();
    heap.setTag(Node.class, NODE_CLASS);
    HeapFilter nodes = HeapFilter.all().withType(Node.class);
    HeapFilter next = nodes.withObjectTags(Tags.UNTAGGED).withLimit(1);
    long size = heap.sizeOf(head);
    equal(
        heap.objects(next.tagging(1)),
        new Batch<>(List.of(new HeapObject(NODE_CLASS, size, 1, -1)), false));
    equal(
        heap.objects(next.tagging(2)),
        new Batch<>(List.of(new HeapObject(NODE_CLASS, size, 2, -1)), true));
    equal(heap.tag(head) + heap.tag(tail), 3L);
    equal(heap.objects(nodes.withMinSize(size + 1)).rows(), List.of());
    equal(heap.legacy().objects(nodes).rows().size(), 3);
    equal(heap.legacy().objects(HeapFilter.all().withClassTags(Tags.TAGGED)).rows().size(), 2);
    char[] big = new char[3_000_001];
    heap.setTag(big, 4);
    equal(
        heap.objects(HeapFilter.all().withType(char[].class).withMinSize(6_000_000)).rows(),
        List.of(new HeapObject(0, heap.sizeOf(big), 4, big.length)));
  }

  public void readsPrimitiveData() {
    List<Object> data =
        List.of(
            "héllo ☃",
            new boolean[] {true, false},
            new byte[] {-1},
            new char[] {'x'},
            new short[] {-2},
            new int[] {3, 4},
            new long[] {5},
            new float[] {6},
            new double[] {7});
    for (int index = 0; index < data.size(); index++) {
      heap.setTag(data.get(index), index + 1);
    }
    heap.setTag(head, 20);
    heap.setTag(Node.class, NODE_CLASS);
    List<HeapValue> values = heap.values(HeapFilter.all().withObjectTags(Tags.TAGGED)).rows();
    for (int index = 0; index < data.size(); index++) {
      long tag = index + 1L;
      equal(
          values.stream()
              .filter(row -> row.tag() == tag && row.index() < 0)
              .findAny()
              .orElseThrow()
              .value(),
          data.get(index));
    }
    that(values.contains(new HeapValue(ValueKind.FIELD, NODE_CLASS, 20, 2, head.weight)), values);
    that(
        values.contains(new HeapValue(ValueKind.STATIC_FIELD, 0, NODE_CLASS, 0, Node.made)),
        values);
  }

  private static List<String> edges(Batch<HeapReference> batch) {
    return batch.rows().stream()
        .map(
            row ->
                row.kind()
                    + " "
                    + row.referrerTag()
                    + ">"
                    + row.referent().tag()
                    + " at "
                    + row.index())
        .toList();
  }

  public void followsReferencesFromAnObject() {
    Object[] array = {null, head};
    heap.setTag(array, 1);
    heap.setTag(Node.class, NODE_CLASS);
    HeapFilter nodes = HeapFilter.all().withClassTags(Tags.TAGGED).numberingFrom(2).withLimit(2);
    heap.referencesFrom(array, nodes.numberingFrom(0));
    equal(heap.objectsWithTags(1).size(), 1);
    List<String> expected = List.of("ARRAY_ELEMENT 1>2 at 1", "FIELD 2>3 at 1");
    equal(edges(heap.referencesFrom(array, nodes)), expected);
    equal(edges(heap.legacy().referencesFrom(array, nodes)), expected);
    equal(heap.objectsWithTags(3), List.of(new TaggedObject(requireNonNull(head.next), 3)));
    thrown(
        IllegalArgumentException.class, () -> heap.legacy().references(nodes.withType(Node.class)));
  }

  public void findsTheFrameThatHoldsAnObject() {
    Object local = new Object();
    heap.setTag(local, 1);
    heap.setTag(Thread.currentThread(), 2);
    HeapFilter tagged = HeapFilter.all().withObjectTags(Tags.TAGGED);
    for (Batch<HeapReference> batch :
        List.of(heap.references(tagged), heap.legacy().references(tagged))) {
      HeapReference root =
          batch.rows().stream().filter(row -> row.referent().tag() == 1).findAny().orElseThrow();
      equal(
          List.of(root.kind(), root.threadTag(), root.index(), root.method()),
          List.of(
              ReferenceKind.STACK_LOCAL,
              2L,
              1,
              Optional.of(own("findsTheFrameThatHoldsAnObject"))));
      that(edges(batch).contains("THREAD 0>2 at -1"), edges(batch));
    }
    equal(heap.tag(local), 1L);
  }
}
