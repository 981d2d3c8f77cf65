package dev.borescope.internal.report;

import static dev.borescope.internal.report.TestProfile.function;
import static dev.borescope.internal.report.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.report.findings.Finding;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsJson;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.internal.report.findings.SlowCall;
import dev.borescope.internal.report.text.Json;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest {
  private final Incident incident = new Incident();

  @Test
  void theWeightiestComeFirstWithTheirEvidence() {
    Findings findings = new Findings(incident.profiles);

    assertThat(findings.all())
        .extracting(Finding::text)
        .startsWith(
            "The heap's old generation is 90% full.",
            "The slowest traced call, Shop.serve(" + Incident.MARKUP + "), took 2.2 s.",
            "100 MB that Cart.add allocated is still live.")
        .contains(
            "Garbage collection stopped the application for 10% of the time.",
            "Threads waited 2 s for a lock on shop.Ledger.", "Tax.rate uses 67% of the CPU time.");
    assertThat(FindingsText.findings(findings, 99))
        .contains(
            "On average 0.20 threads were blocked.",
            "All of the waiting is at Ledger.post(Ledger.java:1).",
            "Its holder was always seen at Tax.rate(Tax.java:1).");
  }

  @Test
  void acceptorsThatTakeTurnsAreNoFinding() {
    incident.last(Kind.LOCKS, "acceptor-1", "sun.nio.ch.Net.accept", "AcceptLock", 0, 9000);
    incident.last(Kind.HOLDERS, "acceptor-2", "sun.nio.ch.Net.accept", "AcceptLock", 0, 9000);

    assertThat(FindingsText.findings(new Findings(incident.profiles), 99))
        .contains("shop.Ledger")
        .doesNotContain("AcceptLock");
  }

  @Test
  void timeInALibraryGoesToTheApplicationsMethodUnlessTheLibraryIsTheProgram() {
    TestProfile samples =
        new TestProfile()
            .add(
                300, java("shop.Orders.list"), java("org.h2.Index.scan"), java("java.util.Map.get"))
            .add("C2 CompilerThread", 100, List.of(Frame.thread("C2"), function("compile")));
    assertThat(textsOf(samples.build()))
        .containsExactly(
            "Orders.list uses 75% of the CPU time.", "The JIT compiler uses 25% of the CPU time.");
    assertThat(textsOf(samples.build("org.h2.Server", 0, false, List.of())))
        .contains("Index.scan uses 75% of the CPU time.");
  }

  @Test
  void fewSamplesGiveNoFindingAndEvenOnesSaySo() {
    assertThat(textsOf(new TestProfile().add(19, java("shop.Cart.add")).build())).isEmpty();

    TestProfile even = new TestProfile();
    for (int method = 0; method < 20; method++) {
      even.add(50, java("shop.Cart.m" + method));
    }
    assertThat(textsOf(even.build()))
        .containsExactly("No one Java method stands out in the CPU time.");
  }

  @Test
  void aHolderFromBeforeOrAfterTheWaitIsNotNamed() {
    Incident incident = new Incident();
    incident.last(Kind.LOCKS, "worker-3", "shop.Ledger.post", "shop.Ledger", 0, 400);
    incident.last(Kind.HOLDERS, "worker-2", "shop.Ledger.own", "shop.Ledger", 0, 400);
    incident.last(Kind.HOLDERS, "worker-4", "shop.Ledger.other", "shop.Ledger", 450, 500);
    incident.call(incident.lane("worker-3"), "shop.Shop.post", "1", 0, 0, 999);

    assertThat(new Findings(incident.profiles).slowCalls().get(2).reason())
        .endsWith("was mostly at Ledger.own(Ledger.java:1).");
  }

  @Test
  void aSlowCallHasOnlyItsOwnThreadsSamplesAndTellsOfTheCallsInside() {
    Findings findings = new Findings(incident.profiles);

    assertThat(FindingsText.slowCalls(findings, 1))
        .contains(
            "It waited for a lock on shop.Ledger for 91% of the time, at Ledger.post(Ledger.java:1)."
                + " Meanwhile a holder of some lock of that class, perhaps not this one, was mostly at Tax.rate(Tax.java:1).",
            "On a CPU: none seen", "2.1 s  shop.Ledger.post(7)", "any of 5");
    assertThat(FindingsText.slowCalls(findings, 2))
        .contains("It was on a CPU for 100% of the time", "Allocated: 300 MB");
    assertThat(Json.object(json -> FindingsJson.writeFields(findings, json)))
        .contains(
            "\"type\":\"lock\"",
            "\"arguments\":[\"\\\"cart\\\"\"]",
            "\"locks\":{\"nanos\":2000000000");
  }

  @Test
  void aLoopComesLastAndAPauseIsBlamedOnTheCollector() {
    int main = incident.lane("main");
    for (int call = 0; call < 10; call++) {
      incident.call(main, "shop.Shop.tick", "0", 1, call, 1);
    }
    incident.call(main, "shop.Shop.tock", "0", 1, 7950, 1100);
    incident.call(main, "shop.Shop.main", "0", 0, 0, 10_000);

    List<SlowCall> calls = new Findings(incident.profiles).slowCalls();
    assertThat(calls.get(1).reason())
        .isEqualTo("Garbage collection stopped it for 91% of the time.");
    assertThat(calls.get(1).around())
        .extracting(SlowCall::text)
        .containsExactly("shop.Shop.main(0)");
    assertThat(calls.get(calls.size() - 1).call().name()).isEqualTo("shop.Shop.main");
  }

  @Test
  void samplesAreNotMatchedToAThreadThatSharesItsName() {
    incident.timeline.addLane(new Timeline.Lane(Incident.FILE, "worker-1", 0, 9, false, false));

    SlowCall slowest = new Findings(incident.profiles).slowCalls().get(0);
    assertThat(slowest.samples()).isEmpty();
    assertThat(slowest.reason()).contains("no name of its own");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 6})
  void aWaitIsToldFromIdlenessHoweverManyFilesAreMerged(int files) {
    TestProfile wall = new TestProfile(Kind.WALL);
    for (int file = 0; file < files; file++) {
      wall.addState("worker", "sleeping", 100, java("shop.Bank.ask"))
          .addState("worker", "running", 100, java("shop.Cart.add"))
          .addState("timer", "sleeping", 200, java("shop.Clock.tick"));
    }
    for (int file = 1; file < files; file++) {
      wall.build();
    }

    assertThat(textsOf(wall.build()))
        .containsExactly("In Bank.ask, threads spent " + files + " s sleeping.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.util.concurrent.CompletableFuture.join",
        "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject.await"
      })
  void aWaitForALockHidesNoOtherWaitOfItsMethod(String otherWait) {
    Frame ask = java("shop.Bank.ask");
    Frame lock = java("java.util.concurrent.locks.ReentrantLock.lock");
    Frame park = java("java.util.concurrent.locks.LockSupport.park");
    TestProfile samples = new TestProfile(Kind.WALL);
    for (String thread : List.of("a", "b")) {
      samples
          .addState(thread, "parked", 100, ask, java(otherWait), park)
          .addState(thread, "parked", 40, ask, lock, park)
          .addState(thread, "sleeping", 60, java("shop.Bank.rest"));
    }
    Profile wall = samples.build();
    Profile locks = wall.family().of(Kind.LOCKS);
    int stack = locks.stacks().add(List.of(ask, lock));
    locks.add(stack, locks.addGroup("a", "ReentrantLock"), 1, 800_000_000);

    assertThat(textsOf(wall))
        .containsExactly(
            "Threads waited 800 ms for a lock on ReentrantLock.",
            "In Bank.ask, threads spent 2 s parked.");
  }

  @Test
  void theLongestWaitIsFoundBesideAMethodWithSeveralShorterOnes() {
    TestProfile wall =
        new TestProfile(Kind.WALL)
            .addState("a", "parked", 60, java("shop.Bank.ask"))
            .addState("a", "sleeping", 60, java("shop.Bank.ask"))
            .addState("a", "sleeping", 80, java("shop.Bank.rest"));

    assertThat(textsOf(wall.build()))
        .containsExactly("In Bank.rest, threads spent 800 ms sleeping.");
  }

  @Test
  void aSlowCallsLockDoesNotHideItsLongerWait() {
    incident.last(Kind.WALL, "worker-3", "shop.Bank.ask", "blocked on a monitor", 0, 430);
    incident.last(Kind.LOCKS, "worker-3", "shop.Bank.ask", "shop.Bank", 0, 430);
    incident.last(Kind.WALL, "worker-3", "shop.Bank.ask", "sleeping", 430, 570);
    incident.call(incident.lane("worker-3"), "shop.Bank.ask", "1", 0, 0, 1000);

    assertThat(new Findings(incident.profiles).slowCalls())
        .extracting(SlowCall::reason)
        .contains("It was sleeping for 57% of the time, at Bank.ask(Bank.java:1).");
  }

  @Test
  void aWaitThatIsTakenForIdlenessIsNamedBesideAShorterOne() {
    TestProfile wall =
        new TestProfile(Kind.WALL)
            .addState("a", "parked", 180, java("shop.Bank.ask"))
            .addState("a", "sleeping", 20, java("shop.Bank.rest"));

    assertThat(FindingsText.findings(new Findings(wall.build().family()), 99))
        .contains("leaves out 1.8 s", "all of it is at Bank.ask(Bank.java:1)");
  }

  @ParameterizedTest
  @CsvSource({
    "10, 10 20 30 40, The heap's old generation grew by 30 B.",
    "10, 90 10, ''",
    "0, 90 10, The heap's old generation is 90% full.",
    "60, 10 40, ''"
  })
  void theHeapIsJudgedOverAllOfOneJvmsFiles(int secondsApart, String sizes, String expected) {
    Profiles profiles = new Profiles();
    long length = 10_000_000_000L;
    long second = 0;
    for (String size : sizes.split(" ", -1)) {
      Instant start = Instant.ofEpochSecond(second);
      Source file =
          new Source(size, 1, "Shop", "", start, length, 1, false, 0, 0, 0, 0, true, List.of());
      profiles.of(Kind.CPU).addSource(file);
      profiles.addPause(
          new Pause(size, file.startNanos(), 1, 1, 1, "", "", Long.parseLong(size), 100));
      second += secondsApart;
    }

    assertThat(String.join("", textsOf(profiles.of(Kind.CPU)))).isEqualTo(expected);
  }

  private static List<String> textsOf(Profile profile) {
    return new Findings(profile.family()).all().stream().map(Finding::text).toList();
  }
}
