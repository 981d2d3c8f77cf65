package dev.borescope.internal.report.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.model.watch.Snapshot.Chars;
import dev.borescope.internal.model.watch.Snapshot.Constant;
import dev.borescope.internal.model.watch.Snapshot.Extent;
import dev.borescope.internal.model.watch.Snapshot.Instance;
import dev.borescope.internal.model.watch.Snapshot.Primitive;
import dev.borescope.internal.model.watch.Snapshot.Shape;
import dev.borescope.internal.model.watch.WatchedCall;
import dev.borescope.internal.report.text.Json;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a watched call as one line of JSON. */
public final class CallJson {
  private CallJson() {}

  public static String of(WatchedCall call) {
    return Json.object(json -> writeFields(call, json)) + "\n";
  }

  private static void writeFields(WatchedCall call, JsonGenerator json) throws IOException {
    json.writeStringField("method", call.method().qualifiedName());
    json.writeStringField("descriptor", call.method().descriptor());
    json.writeNumberField("time", call.start().toEpochMilli() * 1_000_000);
    json.writeNumberField("nanos", call.nanos());
    json.writeObjectFieldStart("thread");
    json.writeStringField("name", call.thread().name());
    json.writeNumberField("id", call.thread().javaId());
    json.writeBooleanField("virtual", call.thread().virtual());
    json.writeEndObject();
    json.writeStringField("readAt", call.readAtExit() ? "exit" : "entry");
    writeIfAny("this", call.receiver(), json);
    writeAll("arguments", call.arguments(), json);
    writeIfAny(call.threw() ? "thrown" : "result", call.outcome(), json);
    if (!call.callers().isEmpty()) {
      Json.writeTexts("callers", call.callers(), json);
    }
  }

  private static void writeIfAny(String field, @Nullable Snapshot value, JsonGenerator json)
      throws IOException {
    if (value != null) {
      json.writeFieldName(field);
      write(value, json);
    }
  }

  private static void writeAll(String field, List<Snapshot> values, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Snapshot value : values) {
      write(value, json);
    }
    json.writeEndArray();
  }

  private static void write(Snapshot value, JsonGenerator json) throws IOException {
    if (value instanceof Primitive primitive) {
      writePrimitive(primitive, json);
    } else if (value instanceof Chars chars) {
      writeChars(chars, json);
    } else if (value instanceof Constant constant) {
      json.writeString(constant.name());
    } else if (value instanceof Instance object) {
      writeInstance(object, json);
    } else if (value == Snapshot.Plain.MASKED) {
      json.writeString("***");
    } else {
      json.writeNull();
    }
  }

  private static void writePrimitive(Primitive value, JsonGenerator json) throws IOException {
    switch (value.type()) {
      case 'Z' -> json.writeBoolean(value.bits() != 0);
      case 'C' -> json.writeString(ValueText.primitive(value));
      case 'F' -> json.writeNumber((float) Double.longBitsToDouble(value.bits()));
      case 'D' -> json.writeNumber(Double.longBitsToDouble(value.bits()));
      default -> json.writeNumber(value.bits());
    }
  }

  private static void writeChars(Chars value, JsonGenerator json) throws IOException {
    boolean isCut = value.start().length() < value.size();
    if (!isCut && value.type().equals("java.lang.String")) {
      json.writeString(value.start());
      return;
    }
    json.writeStartObject();
    json.writeStringField("class", value.type());
    json.writeNumberField("size", value.size());
    if (value.type().equals("byte[]")) {
      json.writeStringField("hex", HexFormat.of().formatHex(value.start().getBytes(ISO_8859_1)));
    } else {
      json.writeStringField("text", value.start());
    }
    Json.writeIfAny("partial", isCut ? "cut" : "", json);
    json.writeEndObject();
  }

  private static void writeInstance(Instance object, JsonGenerator json) throws IOException {
    String worded = JdkValues.textOf(object);
    if (worded != null) {
      json.writeString(worded);
      return;
    }
    json.writeStartObject();
    json.writeStringField("class", object.type());
    json.writeStringField("identity", Integer.toHexString(object.identity()));
    if (object.size() != Snapshot.NO_SIZE) {
      json.writeNumberField("size", object.size());
    }
    boolean isRead = object.extent() == Extent.WHOLE || object.extent() == Extent.CUT;
    if (isRead && (object.shape() == Shape.OBJECT || !object.fields().isEmpty())) {
      json.writeObjectFieldStart("fields");
      for (Map.Entry<String, Snapshot> field : object.fields().entrySet()) {
        writeIfAny(field.getKey(), field.getValue(), json);
      }
      json.writeEndObject();
    }
    if (isRead && object.shape() == Shape.SEQUENCE) {
      writeAll("items", object.items(), json);
    } else if (isRead && object.shape() == Shape.MAP) {
      json.writeArrayFieldStart("entries");
      for (int index = 0; index < object.items().size(); index += 2) {
        json.writeStartObject();
        writeIfAny("key", object.items().get(index), json);
        writeIfAny("value", object.items().get(index + 1), json);
        json.writeEndObject();
      }
      json.writeEndArray();
    }
    if (object.extent() != Extent.WHOLE) {
      json.writeStringField("partial", object.extent().name().toLowerCase(Locale.ROOT));
    }
    json.writeEndObject();
  }
}
