package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.watch.Checkout;
import dev.borescope.tests.watch.Clerk;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** That {@code watch} keeps secrets, ends, and harms nothing; and what an attached trace prints. */
class WatchSafetyTest extends WatchTestBase {
  private static final String CHANGE_LOG = "-Xlog:redefine+class+load=info:file=changes.log";
  private static final String MASKS = "Checkout.logIn,*.getPassword";

  @Test
  void keepsToItsOwnMasksAndToThoseOfARunningTrace() throws IOException {
    try (Fork clerk = clerk(Jdk.current())) {
      try (Fork watch =
          watch(
              clerk,
              "Checkout.*",
              "--mask",
              "Checkout.logIn,Checkout$Credentials.password",
              "--masktext",
              "sk_live_",
              "-n",
              7)) {
        tell(clerk, "secrets");
        assertMasked(ended(watch));
      }
      String options = "print=mt,methods={Checkout.take()},mask={" + MASKS + "},masktext=sk_live_";
      try (Fork trace =
          new Fork(
              Commands.borescope(
                  directory,
                  "attach",
                  clerk.process().pid(),
                  "--trace",
                  options,
                  "-o",
                  "t.bore"))) {
        trace.awaitOutput("until Ctrl-C");
        try (Fork watch = watch(clerk, "Checkout.*")) {
          tell(clerk, "secrets");
          Fork.Result printed = interrupt(trace);
          assertThat(printed.out())
              .containsPattern("(?m)^[\\d:.]{12}.0x1 +mt\\.\\d+ +> .*Checkout.take")
              .contains("\"plain\"", " events printed")
              .doesNotContain(Clerk.SECRET, "4711", "0 events of");
          Fork.Result result = ended(watch);
          assertMasked(result);
          assertThat(result.err()).contains("the trace has ended whose masks applied");
        }
      }
      assertClerkUnharmed(clerk);
    }
  }

  @Test
  void restoresTheClassWhenTheCommandIsKilledOrStopsReading() throws IOException {
    try (Fork clerk = clerk(Jdk.current(), CHANGE_LOG)) {
      long pid = clerk.process().pid();
      try (Fork watch = watch(clerk, "Checkout.take")) {
        watch.process().destroyForcibly();
        awaitIdleAgent(pid);
        assertThat(changes()).isEqualTo(2);
      }
      try (Fork watch = watch(clerk, "Checkout.take", "--count", 1_000_000)) {
        Commands.signal("STOP", watch.process().pid());
        tell(clerk, "flood");
        Commands.signal("CONT", watch.process().pid());
        Fork.Result result = interrupt(watch);
        long shown = result.out().lines().filter(line -> line.contains("Checkout.take(")).count();
        assertThat(result.err())
            .contains(
                String.format(
                    Locale.ROOT,
                    "Left out: %,d calls that matched faster",
                    Clerk.FLOOD_CALLS - shown));
      }
      try (Fork watch = watch(clerk, "Checkout.take", "--count", 1_000_000, "--duration", "0.5s")) {
        Commands.signal("STOP", watch.process().pid());
        tell(clerk, "flood");
        await("the class to be restored", () -> changes() == 6);
      }
      awaitIdleAgent(pid);
      assertClerkUnharmed(clerk);
    }
  }

  @Test
  void outlastsChangingCollectionsAndAFullStackAndShowsTheCallBeforeAHalt() throws IOException {
    try (Fork clerk = clerk(Jdk.current());
        Fork watch = watch(clerk, "Checkout.take", "--json", "-x", 4, "-n", 1000)) {
      tell(clerk, "churn");
      tell(clerk, "overflow");
      send(clerk, "exit");
      Fork.Result result = ended(watch);
      List<JsonValue> calls = calls(result);
      assertThat(calls)
          .filteredOn(call -> call.texts("arguments").get(0).equals("churn"))
          .hasSize(200);
      assertThat(calls.get(calls.size() - 1).texts("arguments")).containsExactly("last", "null");
      assertThat(result.err()).contains("The JVM exited");
    }
  }

  @Test
  void keepsToTheBudgetOfARunningRecording() throws IOException {
    String recording = Project.agent("time=Priced.withTax,budget=0.1,output=r.bore");
    try (Fork clerk = clerk(Jdk.current(), recording);
        Fork watch = watch(clerk, "Checkout.step", "--when", "result < 0")) {
      send(clerk, "spin");
      assertThat(ended(watch).err())
          .contains(
              "the budget of 0.1% switched off " + Checkout.class.getName() + ".step",
              "Stopped by the budget");
      tell(clerk, "rest");
      assertClerkUnharmed(clerk);
    }
  }

  private static void assertMasked(Fork.Result result) {
    assertThat(result.out())
        .doesNotContain(Clerk.SECRET, "4711", "inside")
        .contains(
            "Checkout.logIn(String, int)",
            "result = ***",
            "List(1) [***]",
            "{user = \"bob\", password = ***}",
            "\"shown\"");
  }

  private long changes() {
    return read(directory.resolve("changes.log"))
        .lines()
        .filter(line -> line.contains("redefined name=" + Checkout.class.getName() + ','))
        .count();
  }
}
