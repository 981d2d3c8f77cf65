package dev.borescope.internal.formats.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaCommandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-cp lib/a.jar",
        "--add-modules java.se",
        "--source 21",
        "--add-modules=java.se",
        "--add-exports java.base/sun.nio.ch=ALL-UNNAMED",
        "--upgrade-module-path lib/compiler.jar",
        "--enable-native-access shop.db"
      })
  void anOptionsValueIsNotTheProgram(String option) {
    assertThat(JavaCommand.programIn(option + " shop.Main secret")).isEqualTo("shop.Main");
  }
}
