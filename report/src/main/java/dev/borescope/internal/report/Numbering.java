package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers distinct texts from zero, so that a {@link Column} can refer to them. */
public final class Numbering {
  private final Map<String, Integer> numbers = new LinkedHashMap<>();

  public int of(String text) {
    return numbers.computeIfAbsent(text, absent -> numbers.size());
  }

  List<String> texts() {
    return List.copyOf(numbers.keySet());
  }

  public void writeTo(String field, JsonGenerator json) throws IOException {
    Page.writeTexts(field, texts(), json);
  }
}
