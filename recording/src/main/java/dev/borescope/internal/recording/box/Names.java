package dev.borescope.internal.recording.box;

import dev.borescope.internal.model.history.SwitchedOff;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.Declaration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the ids in a box's records stand for. Any thread may read it while others define more. */
public final class Names {
  private final Map<Integer, Method> methods = new ConcurrentHashMap<>();
  private final Map<Integer, String> classes = new ConcurrentHashMap<>();
  private final Map<Integer, Declaration> tracepoints = new ConcurrentHashMap<>();
  private final Map<String, String> properties = new ConcurrentHashMap<>();
  private final Queue<String> notes = new ConcurrentLinkedQueue<>();
  private final Queue<SwitchedOff> switchedOff = new ConcurrentLinkedQueue<>();

  /** The text that {@link #define} takes for a tracepoint. */
  public static String fieldsOf(Declaration point) {
    return point.component()
        + '\0'
        + point.number()
        + '\0'
        + point.type()
        + '\0'
        + point.level()
        + '\0'
        + point.text();
  }

  /** Skips a kind that it does not know. Malformed text is an {@link IllegalArgumentException}. */
  public void define(int kind, int id, String text) {
    switch (kind) {
      case Box.METHOD -> {
        String[] fields = fields(text, 3);
        methods.put(id, new Method(fields[0], fields[1], fields[2], ""));
      }
      case Box.CLASS -> classes.put(id, text);
      case Box.TRACEPOINT -> {
        String[] fields = fields(text, 5);
        tracepoints.put(
            id,
            new Declaration(
                fields[0],
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                Integer.parseInt(fields[3]),
                "",
                fields[4]));
      }
      case Box.PROPERTY -> {
        String[] fields = fields(text, 2);
        properties.put(fields[0], fields[1]);
      }
      case Box.NOTE -> notes.add(text);
      case Box.SWITCHED_OFF -> {
        String[] fields = fields(text, 4);
        switchedOff.add(
            new SwitchedOff(
                fields[3],
                Long.parseLong(fields[0]),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[2])));
      }
      default -> {}
    }
  }

  /** Takes the id with its flags. A name that was lost is made up. */
  public Method method(int id) {
    Method method = methods.get(Box.methodOf(id));
    return method != null ? method : new Method("unknown", "method" + Box.methodOf(id), "", "");
  }

  public String className(int id) {
    return classes.getOrDefault(id, "?");
  }

  public Declaration tracepoint(int index) {
    Declaration point = tracepoints.get(index);
    return point != null
        ? point
        : new Declaration("unknown", index, Declaration.EVENT, 9, "", "its text was lost");
  }

  /** In the order of their indexes, which keeps each component together and in order. */
  public List<Declaration> tracepoints() {
    return List.copyOf(new TreeMap<>(tracepoints).values());
  }

  public Map<String, String> properties() {
    return Map.copyOf(properties);
  }

  /** Empty if it is not set. */
  public String property(String key) {
    return properties.getOrDefault(key, "");
  }

  /** In the order in which it happened. */
  public List<SwitchedOff> switchedOff() {
    return List.copyOf(switchedOff);
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  private static String[] fields(String text, int count) {
    String[] fields = text.split("\0", count);
    if (fields.length < count) {
      throw new IllegalArgumentException("a name lacks a field");
    }
    return fields;
  }
}
