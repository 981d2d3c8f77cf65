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

class FindingsTest {
  private final Incident incident = new Incident();

  @Test
  void theCostliestComeFirstWithTheirEvidenceAndRemarksLast() {
    incident.last(Kind.LOCKS, "worker-3", "shop.Ledger.post", "shop.Ledger", 0, 9500);
    Findings findings = new Findings(incident.profiles);

    assertThat(findings.all())
        .extracting(Finding::type)
        .containsExactly("lock", "heap", "slow-call");
    assertThat(FindingsText.findings(findings, 99))
        .contains(
            "1. Threads waited 11.5 s for a lock on shop.Ledger, in Ledger.post.",
            "All of the waiting is at Ledger.post(Ledger.java:1)",
            "Its holder was always seen at Tax.rate(Tax.java:1)",
            "Remedy: Do the slow work outside the lock");
    for (int lines = 5; lines < 12; lines++) {
      assertThat(FindingsText.findings(findings, lines))
          .hasLineCount(lines)
          .contains("3. The slowest");
    }
  }

  @Test
  void acceptorsThatTakeTurnsAreNoFinding() {
    incident.last(Kind.LOCKS, "acceptor-1", "sun.nio.ch.Net.accept", "AcceptLock", 0, 9000);

    assertThat(FindingsText.findings(new Findings(incident.profiles), 99))
        .doesNotContain("AcceptLock");
  }

  @Test
  void timeInALibraryGoesToTheApplicationsMethodUnlessTheLibraryIsTheProgram() {
    TestProfile samples =
        new TestProfile()
            .add(
                300, java("shop.Orders.list"), java("org.h2.Index.scan"), java("java.util.Map.get"))
            .add("C2 CompilerThread", 100, List.of(Frame.thread("C2"), function("compile")));
    assertThat(textsOf(samples.build())).containsExactly("Orders.list uses 75% of the CPU time.");
    assertThat(textsOf(samples.build("org.h2.Server", 0, false, List.of())))
        .contains("Index.scan uses 75% of the CPU time.");
  }

  @Test
  void fewSamplesAndEvenOnesGiveNoFinding() {
    assertThat(textsOf(new TestProfile().add(19, java("shop.Cart.add")).build())).isEmpty();

    TestProfile even = new TestProfile();
    for (int method = 0; method < 20; method++) {
      even.add(50, java("shop.Cart.m" + method));
    }
    assertThat(textsOf(even.build())).isEmpty();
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
            "\"type\":\"slow-call\"",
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

  @ParameterizedTest
  @CsvSource({
    "10, 10 20 30 40, 'The heap keeps growing, as in a leak, by 1 MB a second.'",
    "10, 90 10, ''",
    "0, 90 10, The heap is 90% full after a collection.",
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
          new Pause(
              size,
              file.startNanos(),
              1,
              1,
              1,
              "",
              "",
              Long.parseLong(size) * 1_000_000,
              100_000_000));
      second += secondsApart;
    }

    assertThat(String.join("", textsOf(profiles.of(Kind.CPU)))).isEqualTo(expected);
  }

  private static List<String> textsOf(Profile profile) {
    return new Findings(profile.family()).all().stream().map(Finding::text).toList();
  }
}
