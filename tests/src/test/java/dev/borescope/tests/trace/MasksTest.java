package dev.borescope.tests.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class MasksTest {
  private static final String EVERYWHERE =
      "blackbox=1m,maximal={mt,io,throwable,Vault},exception=throwable,methods=Vault.*(),output=all.trc,"
          + "exception.output=rare.trc,trigger=method{Vault.visit,,snap}";

  /** One member spells out its secret, which must not reach a file as an option either. */
  private static final String MASKS =
      ",mask={Vault.login,*.getStored},masktext={" + Vault.KEY + ",################}";

  private static final List<String> SECRETS =
      List.of(Vault.PASSWORD, "" + Vault.PIN, Vault.KEY, Vault.CARD, Vault.STORED);

  @TempDir Path directory;

  @OnEachJdk
  void keepsPlantedSecretsOutOfEveryFile(Jdk jdk) throws IOException {
    Traced traced = Traced.run(jdk, directory, EVERYWHERE + MASKS, Vault.class);

    assertThat(secretsIn(traced.result())).isEmpty();
    assertThat(Traced.files(directory, ".*\\.trc")).hasSize(4);
    assertThat(Traced.last(traced.file()).texts("warnings")).isEmpty();
    assertThat(traced.mainEvents())
        .containsSubsequence(
            "Vault.log(\"before\", 1)",
            "saw before and 1",
            "Vault.login(***) on Vault@",
            "Vault.mix(***)",
            "Vault.mix = ***",
            "saw ??? and ???",
            "open ???",
            "Vault.login threw IllegalArgumentException@",
            "Vault.attempt threw IllegalArgumentException(\"***\")",
            "Vault.log(\"refused\", 1)",
            "Vault.getStored = ***",
            "Vault.log(\"***\", 1)",
            "saw *** and 1",
            "Vault.report(IllegalStateException(\"***\"))");
    assertThat(Traced.lines(directory.resolve("all.trc")))
        .contains("mt.18 this: Vault@ method arguments: (***)", "mt.28 return value: ***");
  }

  @Test
  void aMaskedStringStaysSoWhenTheJdkPassesOnItsArray() {
    String options = "none,print=mt,methods=java/lang/StringLatin1.lastIndexOf()";

    assertThat(Traced.run(Jdk.current(), directory, options, Vault.class).result().err())
        .contains(Vault.STORED);
    assertThat(
            Traced.run(Jdk.current(), directory, options + ",mask=*.getStored", Vault.class)
                .result()
                .err())
        .contains("\"***\",(int)45")
        .doesNotContain(Vault.STORED);
  }

  @Test
  void masksWhatIsPrintedAndNeedsNoMethodTrace() throws IOException {
    String options = "none,print={Vault,io},maximal=Vault,what" + MASKS;
    Traced traced = Traced.run(Jdk.current(), directory, options, Vault.class);

    assertThat(secretsIn(traced.result())).isEmpty();
    assertThat(traced.result().err())
        .contains("saw refused and 1", "saw ??? and ???", "masktext=***");
  }

  @Test
  void everyMethodIsMaskedInPlaceOfOneWhoseClassCannotBeRead() {
    String options = "maximal=mt,methods=*/Unreadable.log(),mask=Login.check";
    Traced traced = Traced.run(Jdk.current(), directory, options, Unreadable.class);

    assertThat(traced.mainEvents()).contains("Unreadable.log(***)");
  }

  @Test
  void withoutMasksTheSameSearchFindsEachSecret() throws IOException {
    Traced traced = Traced.run(Jdk.current(), directory, EVERYWHERE, Vault.class);
    assertThat(secretsIn(traced.result())).containsExactlyInAnyOrderElementsOf(SECRETS);

    for (Path file : Traced.files(directory, ".*\\.trc")) {
      Files.delete(file);
    }
    assertThat(secretsIn(traced.result())).as("in the black box alone").hasSameSizeAs(SECRETS);
  }

  /**
   * Looks in the output and in every file, for text in either encoding and for the number's bytes.
   */
  private Set<String> secretsIn(Fork.Result result) throws IOException {
    StringBuilder all = new StringBuilder(result.out() + result.err());
    for (Path file : Traced.files(directory, ".*")) {
      all.append(Files.readString(file, ISO_8859_1));
    }
    byte[] pin =
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(Vault.PIN).array();
    String bytes = all.toString().replace(new String(pin, ISO_8859_1), "" + Vault.PIN);
    Set<String> found = new TreeSet<>();
    for (String secret : SECRETS) {
      if (bytes.contains(secret)
          || bytes.contains(new String(secret.getBytes(UTF_16LE), ISO_8859_1))) {
        found.add(secret);
      }
    }
    return found;
  }
}
