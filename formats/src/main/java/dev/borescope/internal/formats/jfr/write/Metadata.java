package dev.borescope.internal.formats.jfr.write;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The event that describes every {@link Type}: a table of strings, then a tree of elements. */
final class Metadata {
  private static final int EVENT_ID = 0;

  private final Map<String, Integer> strings = new LinkedHashMap<>();

  private Metadata() {}

  static Bytes event() {
    Metadata metadata = new Metadata();
    List<Bytes> types = new ArrayList<>();
    for (Type type : Type.values()) {
      types.add(metadata.describe(type));
    }
    Bytes region =
        metadata.element("region", List.of("locale", "en_US", "gmtOffset", "0"), List.of());
    Bytes root =
        metadata.element(
            "root", List.of(), List.of(metadata.element("metadata", List.of(), types), region));
    // After its type come its start, its length and the number of its edition.
    Bytes event = new Bytes().numbers(EVENT_ID, 0, 0, 1, metadata.strings.size());
    metadata.strings.keySet().forEach(event::text);
    return new Bytes().event(event.append(root));
  }

  private Bytes describe(Type type) {
    List<String> attributes = new ArrayList<>(List.of("name", type.javaName, "id", "" + type.id()));
    List<Bytes> children = new ArrayList<>();
    switch (type.role) {
      case NAME -> attributes.addAll(List.of("simpleType", "true"));
      case ANNOTATION -> attributes.addAll(List.of("superType", "java.lang.annotation.Annotation"));
      case EVENT -> {
        attributes.addAll(List.of("superType", "jdk.jfr.Event"));
        children.add(annotation(Type.LABEL_ANNOTATION, type.label));
        children.add(field("startTime LONG TIMESTAMP TICKS"));
      }
      case VALUE, CONSTANT -> {}
    }
    type.fields.forEach(field -> children.add(field(field)));
    return element("class", attributes, children);
  }

  private Bytes field(String declaration) {
    String[] words = declaration.split(" ", -1);
    Type type = Type.valueOf(words[1]);
    List<String> attributes = new ArrayList<>(List.of("name", words[0], "class", "" + type.id()));
    if (type.role != Type.Role.VALUE) {
      attributes.addAll(List.of("constantPool", "true"));
    } else if (type == Type.FRAME) {
      attributes.addAll(List.of("dimension", "1"));
    }
    List<Bytes> annotations =
        new ArrayList<>(List.of(annotation(Type.LABEL_ANNOTATION, titleOf(words[0]))));
    if (words.length > 2) {
      annotations.add(annotation(Type.valueOf(words[2]), words[3]));
    }
    return element("field", attributes, annotations);
  }

  /** Turns {@code stackTrace} into {@code Stack Trace}. */
  private static String titleOf(String name) {
    return Character.toUpperCase(name.charAt(0))
        + name.substring(1).replaceAll("\\p{Upper}", " $0");
  }

  private Bytes annotation(Type type, String value) {
    return element("annotation", List.of("class", "" + type.id(), "value", value), List.of());
  }

  /** Attributes are names and values in turn. */
  private Bytes element(String name, List<String> attributes, List<Bytes> children) {
    Bytes element = new Bytes().numbers(indexOf(name), attributes.size() / 2);
    attributes.forEach(text -> element.number(indexOf(text)));
    element.number(children.size());
    children.forEach(element::append);
    return element;
  }

  private int indexOf(String text) {
    return strings.computeIfAbsent(text, absent -> strings.size());
  }
}
