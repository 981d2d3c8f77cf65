package dev.borescope.tests.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class BudgetTest {
  @TempDir Path directory;

  @OnEachJdk
  void switchesOffTheHotProbesAndSaysWhichAndWhen(Jdk jdk) throws IOException {
    Fork.Result result =
        spree(
            jdk,
            "none,blackbox=256k,maximal={mt,Spree,trace},methods={Spree$Leaf.hotTraced(),Spree.rare()},"
                + "time=Spree.hotTimed,Spree.rare,budget=2",
            history ->
                history.switchedOff().size() == 2
                    && hasCutATimedMethod()
                    && redefined().contains("Leaf"));

    assertThat(redefined()).as("main would be interpreted from then on").doesNotContain("Spree,");

    assertThat(new Traced(directory, result).mainEvents())
        .endsWith("Spree.rare(-1)", "Spree.rare = 2", "rare -1")
        .doesNotContain("Spree$Leaf.hotTraced(-1)", "hot -1");
    JsonValue report = JsonValue.parse(borescope("report", Traced.FILE, "--json").out());
    List<JsonValue> cuts = report.list("traces").get(0).list("switchedOff");
    assertThat(cuts)
        .map(cut -> Traced.plain(cut.text("name")))
        .containsExactlyInAnyOrder("Spree$Leaf.hotTraced(I)I", "Spree.0");
    assertThat(cuts)
        .allMatch(
            cut -> cut.number("afterNanos") >= 500_000_000 && cut.number("callsPerSecond") > 1000);
    JsonValue timing = report.get("timing");
    assertThat(timing.list("methods"))
        .as("the rare method's count is still exact")
        .anyMatch(
            it ->
                it.text("name").endsWith(".rare")
                    && result.out().endsWith("\n" + it.text("calls") + "\n"));
    assertThat(Traced.plain(borescope("report", Traced.FILE).out()))
        .contains(
            "Warning: The budget of 2% switched off some methods.",
            "Spree.hotTimed, until switched off", "Switched off by the budget")
        .containsPattern("Not timed +Spree.hotTimed: switched off after \\d+\\.\\d s");
  }

  @Test
  void leavesOnARareMethodThatManyThreadsCall() {
    String options = "none,blackbox=256k,time=Waves.greet,budget=2";
    Fork.run(Traced.java(Jdk.current(), directory, options, List.of(), Waves.class));

    Profiles profiles = new Profiles();
    BoreReader.readInto(profiles, directory.resolve(Traced.FILE));
    assertThat(profiles.timings().skipped()).isEmpty();
    assertThat(profiles.timings().methods().values())
        .singleElement()
        .matches(it -> it.calls() == 120);
  }

  @Test
  void leavesOnWhatATriggerNeeds() throws IOException {
    Fork.Result result =
        spree(
            Jdk.current(),
            "none,blackbox=256k,maximal=mt,trigger=slow{Spree$Leaf.hotTraced(),1h,snap},budget=2",
            history ->
                history.source().warnings().stream().anyMatch(it -> it.endsWith("were left on.")));

    assertThat(new Traced(directory, result).mainEvents())
        .endsWith("Spree$Leaf.hotTraced(-1)", "Spree$Leaf.hotTraced = 1");
  }

  @Test
  void watchesAnAttachedJvmAndYieldsToALaterMask() throws IOException {
    List<String> flags = List.of("-cp", Traced.classPath());
    try (Fork spree = Commands.ready(Fork.java(Jdk.current(), directory, flags, Spree.class));
        Fork attach =
            new Fork(
                Commands.borescope(
                    directory,
                    "attach",
                    spree.process().pid(),
                    "--budget",
                    "2%",
                    "--trace",
                    "blackbox=256k,maximal=mt,print=trace.2,methods=Spree$Leaf.hotTraced()",
                    "-o",
                    Traced.FILE))) {
      attach.awaitOutput("the budget switched off");
      assertThat(borescope("trace", spree.process().pid(), "mask=Spree$Leaf.hotTraced").exitCode())
          .isZero();
      spree.process().getOutputStream().close();

      Fork.Result result = attach.await();
      assertThat(result.out()).contains("Switched off by the budget", "Spree$Leaf.hotTraced(I)I");
      assertThat(new Traced(directory, result).mainEvents())
          .endsWith("Spree$Leaf.hotTraced(***)", "Spree$Leaf.hotTraced = ***");
    }
  }

  @Test
  void refusesABudgetThatCouldNotBeKept() {
    for (List<String> flags :
        List.of(
            List.of("--budget=2%", "--cpu"),
            List.of("--budget=2%", "--time=*"),
            List.of("--budget=0.02", "--time=Cart"))) {
      Fork.Result result = borescope("run", flags.get(0), flags.get(1), "--", "true");
      assertThat(result.err()).contains("--budget").hasLineCount(1);
      assertThat(result.exitCode()).isEqualTo(2);
    }
  }

  private Fork.Result spree(Jdk jdk, String options, Predicate<History> isDone) throws IOException {
    try (Fork fork =
        Commands.ready(
            Traced.java(
                jdk,
                directory,
                options,
                List.of("-Xlog:redefine+class+load:file=classes.log"),
                Spree.class))) {
      Traced.await(directory.resolve(Traced.FILE), isDone);
      fork.process().getOutputStream().close();
      Fork.Result result = fork.await();
      assertThat(result.err()).isEmpty();
      return result;
    }
  }

  private boolean hasCutATimedMethod() {
    Profiles profiles = new Profiles();
    BoreReader.readInto(profiles, directory.resolve(Traced.FILE));
    return !profiles.timings().skipped().isEmpty();
  }

  private String redefined() {
    return contentOf(directory.resolve("classes.log").toFile(), UTF_8);
  }

  private Fork.Result borescope(Object... arguments) {
    return Fork.run(Commands.borescope(directory, arguments));
  }
}
