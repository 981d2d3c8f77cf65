package dev.borescope.internal.report;

import static dev.borescope.internal.report.TestProfile.INTERVAL;
import static dev.borescope.internal.report.TestProfile.function;
import static dev.borescope.internal.report.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.report.Summary.Caller;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.Summary.HotMethod;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SummaryTest {
  @Provide
  Arbitrary<List<List<Frame>>> stacks() {
    return Combinators.combine(
            Arbitraries.of("a.A.a", "a.A.b", "a.B.c", "a.B.d"),
            Arbitraries.integers().between(1, 2),
            Arbitraries.of(FrameKind.C2, FrameKind.INLINED))
        .as(TestProfile::java)
        .list()
        .ofMinSize(1)
        .ofMaxSize(8)
        .list()
        .ofMaxSize(40);
  }

  @Property(seed = "1", tries = 200)
  void timesAgreeWithCountingEachStack(@ForAll("stacks") List<List<Frame>> stacks) {
    TestProfile profile = new TestProfile();
    Map<String, Long> self = new HashMap<>();
    Map<String, Long> total = new HashMap<>();
    for (List<Frame> stack : stacks) {
      profile.add("main", 1, stack);
      List<String> names = stack.stream().map(frame -> frame.method().qualifiedName()).toList();
      self.merge(names.get(names.size() - 1), INTERVAL, Long::sum);
      names.stream().distinct().forEach(name -> total.merge(name, INTERVAL, Long::sum));
    }

    List<HotMethod> methods = Summary.of(profile.build()).methods();

    assertThat(methods.stream().collect(Collectors.toMap(HotMethod::name, HotMethod::total)))
        .isEqualTo(total);
    methods.forEach(m -> assertThat(m.self()).isEqualTo(self.getOrDefault(m.name(), 0L)));
  }

  @Test
  void theDeepestStackThatAFileAllowsCountsOnce() {
    TestProfile profile =
        new TestProfile().add("main", 3, Collections.nCopies(65_536, java("a.A.recurse")));

    assertThat(Summary.of(profile.build()).methods())
        .extracting(HotMethod::total)
        .containsExactly(3 * INTERVAL);
  }

  @Test
  void nativeTimeLeadsToItsJavaCallerItsLineAndTheApplication() {
    Frame copyOf = java("java.util.Arrays.copyOf", 30, FrameKind.INLINED);
    Summary summary =
        Summary.of(
            new TestProfile()
                .add(6, java("shop.Cart.add"), copyOf, function("memcpy"))
                .add(3, java("java.lang.Thread.run"), copyOf, function("memcpy"))
                .add(2, java("shop.Cart.pay", 9, FrameKind.C1), function("memcpy"))
                .build());

    HotMethod memcpy = summary.methods().get(0);
    assertThat(memcpy.javaCaller()).isEqualTo(new Caller("java.util.Arrays.copyOf", 9 * INTERVAL));
    assertThat(memcpy.applicationCaller()).isEqualTo(new Caller("shop.Cart.add", 6 * INTERVAL));
    assertThat(summary.lines())
        .containsExactly(
            new HotLine("shop.Cart.add", "Cart.java", 1, 6 * INTERVAL, 6),
            new HotLine("java.util.Arrays.copyOf", "Arrays.java", 30, 3 * INTERVAL, 3),
            new HotLine("shop.Cart.pay", "Cart.java", 9, 2 * INTERVAL, 2));
  }

  @Test
  void aLibrarysTimeGoesToTheApplicationsLineUnlessTheUserChoosesTheLibrary() {
    Frame get = java("java.util.HashMap.get");
    Profile profile =
        new TestProfile()
            .add(6, java("shop.Cart.add"), java("org.jooq.Query.run"), get)
            .add(3, java("java.lang.Thread.run"), java("io.netty.Loop.run"), get)
            .build();

    assertThat(Summary.of(profile).lines())
        .extracting(HotLine::method)
        .containsExactly("shop.Cart.add", "io.netty.Loop.run");

    profile.family().application().choose(List.of("org.jooq"));
    assertThat(Summary.of(profile).lines())
        .extracting(HotLine::method)
        .containsExactly("org.jooq.Query.run", "io.netty.Loop.run");
  }

  @Test
  void brokenMissedAndUnseenTimeIsCountedAndWarnedOf() {
    Accuracy accuracy =
        Summary.of(
                new TestProfile()
                    .add(140, java("a.A.a"))
                    .add(10, Frame.broken("too deep"), java("a.A.a"))
                    .add(30, Frame.broken("fault"))
                    .add(20, Frame.thread("main"), Frame.MISSED)
                    .build("a.A", 400 * INTERVAL, true, List.of("The disk filled.")))
            .accuracy();

    assertThat(accuracy.broken())
        .containsExactly(
            new Accuracy.Broken("fault", 30 * INTERVAL),
            new Accuracy.Broken("too deep", 10 * INTERVAL));
    assertThat(accuracy.missed()).isEqualTo(20 * INTERVAL);
    assertThat(accuracy.achievedIntervalNanos()).isEqualTo(INTERVAL);
    assertThat(String.join("\n", accuracy.warnings()))
        .contains(
            "The disk filled.", "safepoints", "30.0% of the profile", "49.5% of the process's");
  }
}
