package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class DiffCommandTest extends CommandTestBase {
  private static final String OLD_PROFILE =
      """
      JAVA PROFILE 1.0.1, created Tue Jan 22 00:27:42 2002
      --------
      TRACE 1:
      \tshop.Cart.add(Cart.java:1)
      CPU SAMPLES BEGIN (total = 1000) Tue Jan 22 00:27:46 2002
      rank   self  accum   count trace method
         1 100,00% 100,00%    1000     1 shop.Cart.add
      CPU SAMPLES END
      """;

  @Test
  void gatesOnGrowthBeyondNoise() throws Exception {
    Files.writeString(shell.file("old"), OLD_PROFILE);
    recording("same.bore", "add", 1080);
    recording("slow.bore", "add", 1300);

    assertThat(
            shell
                .run("gzip < old | \"$BORESCOPE\" diff /dev/stdin same.bore --fail-over 5%")
                .assertDone()
                .out())
        .contains("within sampling noise", "~+8.0%");
    var failed = shell.borescope("diff old slow.bore --fail-over 5% --json -o d.html");
    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err()).contains("over the limit of 5%", "shop.Cart.add grew by 3 s (+30.0%)");
    assertThat(failed.out())
        .contains(
            "\"self\":[{\"name\":\"shop.Cart.add\",\"before\":10000000000,\"after\":13000000000,"
                + "\"change\":3000000000,\"noise\":1438749457,\"withinNoise\":false}]",
            "\"overLimit\":[{");
    assertThat(modeOf("d.html")).isEqualTo("rw-------");
  }

  @Test
  void refusesWhatItCannotJudge() throws Exception {
    recording("a.bore", "add", 100);
    recording("empty.bore", "add", 0);

    shell.borescope("diff a.bore empty.bore --fail-over 5%").assertOneLine(1, "has no samples");
    shell.borescope("diff a.bore a.bore --kind alloc").assertOneLine(1, "a.bore has cpu");
    shell.borescope("diff a.bore a.bore --fail-over 0.05").assertOneLine(2, "write it as 5%");
  }
}
