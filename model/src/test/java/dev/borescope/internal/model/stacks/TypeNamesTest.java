package dev.borescope.internal.model.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypeNamesTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        boolean.class,
        byte.class,
        char.class,
        short.class,
        int.class,
        long.class,
        float.class,
        double.class
      })
  void primitivesAreSpeltAsTheJdkSpellsThem(Class<?> type) {
    assertThat(TypeNames.keyword(type.descriptorString())).isEqualTo(type.getName());
    assertThat(TypeNames.keyword(TypeNames.codeOf(type.getName()))).isEqualTo(type.getName());
    assertThat(TypeNames.descriptorOf(type.getName())).isEqualTo(type.descriptorString());
  }

  @ParameterizedTest
  @ValueSource(classes = {String.class, String[].class, int[][].class, Thread.State[].class})
  void soAreArrays(Class<?> type) {
    assertThat(TypeNames.sourceName(type.getName())).isEqualTo(type.getTypeName());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "V", "ZC", "L"})
  void aMalformedElementIsKept(String element) {
    assertThat(TypeNames.sourceName("[" + element)).isEqualTo(element + "[]");
  }
}
