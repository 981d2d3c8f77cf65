package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.that;
import static dev.borescope.tests.jvmti.Expect.thrown;

import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.Heap.Referrer;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.Subscription;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fields, referrers and slots. */
public final class ObjectChecks extends Checks {
  static @Nullable Object kept;

  interface Limits {
    Object MOST = "most";
  }

  static class Base implements Limits {
    boolean z = true;
    byte b = -1;
    char c = '\uffff';
    short s = -2;
    @Nullable Object first;
  }

  static final class Full extends Base {
    static long count = 1L << 40;
    int i = -3;
    float f = -1.5f;
    double d = 2.5;
    @Nullable Object second;
    @Nullable Object third;
  }

  public void readsFieldsOfEveryTypeAndTheJdksOwn() {
    Full full = new Full();
    full.second = "two";
    equal(
        new ArrayList<>(heap.fieldsOf(full).values()),
        Arrays.asList(true, (byte) -1, '\uffff', (short) -2, null, -3, -1.5f, 2.5, "two", null));
    equal(classes.staticsOf(Full.class), Map.of(classes.field(Full.class, "count"), 1L << 40));
    equal(classes.field(String.class, "value").get("ab"), new byte[] {'a', 'b'});
    equal(classes.field(Integer.class, "MAX_VALUE").get(null), Integer.MAX_VALUE);
    equal(heap.fieldsOf(new int[1]), Map.of());
    thrown(IllegalArgumentException.class, () -> classes.field(Full.class, "d").get(new Base()));
    thrown(IllegalArgumentException.class, () -> classes.field(Full.class, "d").get(null));
  }

  public void aWatchShowsTheOldValue() {
    Full full = new Full();
    List<String> changes = new ArrayList<>();
    events.watchWrites(
        classes.field(Full.class, "d"), it -> changes.add(it.oldValue() + " " + it.newValue()));
    full.d = 7;
    full.d *= 2;
    equal(changes, List.of("2.5 7.0", "7.0 14.0"));
  }

  public void namesTheFieldsElementsAndLocalsThatReferToAnObject() {
    Object sought = new Object();
    Full full = new Full();
    full.first = sought;
    full.third = sought;
    Object[] array = {null, null, sought};
    WeakReference<Object> weak = new WeakReference<>(sought);
    kept = sought;

    List<Referrer> found = heap.referrersOf(sought, 100);
    equal(
        found.stream()
            .map(it -> it.kind() + " " + it.field().map(JvmField::name).orElse("" + it.index()))
            .sorted()
            .toList(),
        List.of(
            "ARRAY_ELEMENT 2",
            "FIELD first",
            "FIELD referent",
            "FIELD third",
            "STACK_LOCAL 1",
            "STATIC_FIELD kept"));
    for (Referrer it : found) {
      that(
          it.holder() == null
              ? it.thread().orElseThrow().equals(Thread.currentThread())
              : List.of(full, array, weak, ObjectChecks.class).contains(it.holder()),
          it);
    }
    equal(heap.referrersOf(sought, 2).size(), 2);
    equal(heap.tag(sought), 0L);
  }

  /** The JDK's classes have no table of variables, at least where they are built for release. */
  public void reachesLocalsBySlot() {
    List<@Nullable Object> seen = new ArrayList<>();
    Thread current = Thread.currentThread();
    BitSet bits = BitSet.valueOf(new long[] {4});
    events.breakpoint(
        classes.method(BitSet.class, "get(I)Z").start(),
        it -> {
          Frame frame = it.frame();
          if (frame.thread().equals(current)) {
            seen.add(String.valueOf(frame.local(0, BitSet.class)));
            seen.add(frame.local(1, int.class));
            refused(JvmtiError.TYPE_MISMATCH, () -> frame.local(1, Object.class));
            refused(JvmtiError.TYPE_MISMATCH, () -> frame.local(0, int.class));
            refused(JvmtiError.TYPE_MISMATCH, () -> frame.local(0, String.class));
            refused(JvmtiError.INVALID_SLOT, () -> frame.local(99, int.class));
            refused(JvmtiError.INVALID_SLOT, () -> frame.local(-1, int.class));
            frame.setLocal(1, int.class, 2);
          }
        });
    that(bits.get(5), seen);
    equal(seen, List.of("{2}", 5));
  }

  public void aSlotTakesOnlyTheClassThatItHolds() {
    events.breakpoint(
        own("same").start(),
        it -> {
          refused(JvmtiError.TYPE_MISMATCH, () -> it.frame().setLocal(0, Object.class, 1));
          it.frame().setLocal(0, String.class, "new");
        });
    equal(same("old"), "new");
  }

  /** Listeners of these events run compiled, which must not outlast them or the subscription. */
  public void aThreadIsInterpretedJustWhileItHasMethodEvents() throws InterruptedException {
    JvmMethod same = own("same");
    for (int round = 0; round < 50; round++) {
      AtomicInteger entries = new AtomicInteger();
      Subscription[] subscription = new Subscription[1];
      boolean isClosedElsewhere = round % 2 == 0;
      subscription[0] =
          events.subscribe(
              DirectEvent.MethodEntry.class,
              Thread.currentThread(),
              it -> {
                if (it.frame().method().equals(same) && entries.incrementAndGet() == 2_000) {
                  if (isClosedElsewhere) {
                    Expect.finish(Expect.started(subscription[0]::close));
                  } else {
                    subscription[0].close();
                  }
                }
              });
      for (int call = 0; call < 2_000; call++) {
        same("");
      }
      equal(entries.get(), 2_000);
    }
    Expect.eventually(
        () -> IntStream.range(0, 1_000).anyMatch(it -> kindOfCaller() == Frame.Kind.COMPILED));
  }

  private Frame.Kind kindOfCaller() {
    Frame.Kind kind = stacks.frame(Thread.currentThread(), 0).kind();
    return kind == Frame.Kind.UNKNOWN ? Frame.Kind.COMPILED : kind;
  }

  private static Object same(Object value) {
    return value;
  }
}
