package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The examples in the manual find the bookshop's faults, in Tomcat under load. */
class GuidesTest extends CommandTestBase {
  private static final String SHOP =
      "java -XX:-CreateCoredumpOnCrash -jar"
          + " \"${BORESCOPE%/*}/examples/bookshop/target/bookshop.jar\" ";

  @Test
  void aSlowPageIsOneCustomersHundredsOfQueries() throws Exception {
    String trace = "'maximal=mt,methods={bookshop/ShopServlet.page(),bookshop/Orders.*()}'";
    assertThat(
            shell
                .borescope("run --cpu --wall --trace " + trace + " -o a.bore -- " + SHOP + "slow 6")
                .err())
        .contains(". The slowest traced call, ")
        .doesNotContain("in timed methods");

    Matcher listed =
        Pattern.compile("(?m)^ +(\\d+) .*s  bookshop.ShopServlet.page\\(\"/orders\", 4711\\)")
            .matcher(shell.borescope("report a.bore").assertDone().out());
    assertThat(listed.find()).isTrue();
    assertThat(shell.borescope("report a.bore --call " + listed.group(1)).assertDone().out())
        .contains("Orders.history(4711)", "Database.column(Database.java:");
  }

  @Test
  void aConvoyIsTracedToWhatTheHolderDoes() throws Exception {
    whileServing("convoy", "\"$BORESCOPE\" attach $shop --locks --duration 3s -o a.bore");

    assertThat(shell.borescope("report a.bore").assertDone().out())
        .contains("for a lock on bookshop.ExchangeRates")
        .containsPattern("Its holder was .* at ExchangeRates.askTheBank");
  }

  @Test
  void aLeakIsNamedWithItsHolderAndItsLine() throws Exception {
    whileServing(
        "leak",
        """
        "$BORESCOPE" attach $shop --alloc --duration 5s -o a.bore
        "$BORESCOPE" heap dump $shop -o a.hprof
        """);

    assertThat(shell.borescope("heap leaks a.hprof a.bore").assertDone().out())
        .contains("bookshop.Logins.OPEN", "at bookshop.Logins.recommend(Logins.java:")
        .doesNotContain("another run");
  }

  @Test
  void aCrashOpensOnTheArgumentThatCausedIt() throws Exception {
    shell.borescope(
        "run --trace 'maximal=mt,methods={bookshop/*.*()}' -o a.bore -- " + SHOP + "crash");

    assertThat(shell.borescope("last a.bore").assertDone().out())
        .containsPattern("The JVM crashed in \"http-nio.*\": SIGSEGV")
        .containsPattern(
            "\\A(.+\n)+\n.+\n  Inside, innermost first:\n.*Covers.countView\\(9780000000002\\)");
    assertThat(shell.borescope("last hs_err_pid*.log").assertDone().out())
        .startsWith("a.bore: ")
        // Once the JIT has inlined Unsafe, the log has no frame of it.
        .containsPattern(
            "(Unsafe was given a bad address|Java code failed, in \\S+),"
                + " called from bookshop.Covers.countView");
  }

  private void whileServing(String trouble, String commands) throws Exception {
    shell
        .run(
            """
            set -e
            %s%s > log & shop=$!
            trap 'kill $shop' EXIT
            until grep -qs ready log; do kill -0 $shop; sleep 0.1; done
            %s
            """
                .formatted(SHOP, trouble, commands))
        .assertDone();
  }
}
