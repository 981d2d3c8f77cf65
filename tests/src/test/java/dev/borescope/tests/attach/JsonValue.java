package dev.borescope.tests.attach;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A command's JSON, or a part of it. Anything but an object or an array is kept as text. */
public record JsonValue(String text, Map<String, JsonValue> fields, List<JsonValue> items) {
  public static JsonValue parse(String json) {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.nextToken();
      return read(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public JsonValue get(String field) {
    if (!fields.containsKey(field)) {
      throw new AssertionError("no '" + field + "' among " + fields.keySet());
    }
    return fields.get(field);
  }

  public String text(String field) {
    return get(field).text;
  }

  public long number(String field) {
    return Long.parseLong(text(field));
  }

  public List<JsonValue> list(String field) {
    return get(field).items;
  }

  public List<String> texts(String field) {
    return list(field).stream().map(item -> item.text).toList();
  }

  private static JsonValue read(JsonParser parser) throws IOException {
    JsonValue value = new JsonValue(parser.getText(), new HashMap<>(), new ArrayList<>());
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        value.fields.put(name, read(parser));
      }
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        value.items.add(read(parser));
      }
    }
    return value;
  }
}
