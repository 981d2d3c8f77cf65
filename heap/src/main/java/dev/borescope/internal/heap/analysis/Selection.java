package dev.borescope.internal.heap.analysis;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds what a user names: an id or a class, and any {@link FieldPath} after it. */
public final class Selection {
  /** Text dumps write ids without the prefix. No class's name starts with a digit. */
  private static final Pattern ID =
      Pattern.compile("(?:0[xX]|(?=\\d))(\\p{XDigit}{1,16})(?=$|[.\\[])");

  /** Empty brackets are part of an array's class. */
  private static final Pattern SUBSCRIPT = Pattern.compile("\\[(?!])");

  /** After a class's name, this takes in its subclasses. */
  private static final String SUBCLASSES = "+";

  private Selection() {}

  public static boolean isClass(Heap heap, String text) {
    return !ID.matcher(text).lookingAt() && !names(heap, withoutSubclasses(text)).isEmpty();
  }

  /** A class stands for its class object. */
  public static int object(Heap heap, String text) {
    Matcher id = ID.matcher(text);
    if (id.lookingAt()) {
      int object = heap.find(Long.parseUnsignedLong(id.group(1), 16));
      if (object == 0) {
        throw new BadInputException(
            "the dump has no object " + id.group() + "; ids change from one dump to the next");
      }
      return follow(heap, object, text.substring(id.end()));
    }
    Matcher subscript = SUBSCRIPT.matcher(text);
    String dotted = subscript.find() ? text.substring(0, subscript.start()) : text;
    for (int end = dotted.length(); end > 0; end = text.lastIndexOf('.', end - 1)) {
      if (!names(heap, text.substring(0, end)).isEmpty()) {
        return follow(heap, classObject(heap, text.substring(0, end)), text.substring(end));
      }
    }
    // By convention the class is the first part with a capital.
    throw noClass(heap, dotted.replaceFirst("^((?:[^.]*\\.)*?\\p{Lu}[^.]*)\\..*", "$1"));
  }

  /** Marks the classes with a name, one for each loader that defines it, and any subclasses. */
  public static boolean[] types(Heap heap, String text) {
    String name = className(heap, text);
    return heap.typesWhere(
        type -> text.endsWith(SUBCLASSES) ? type.isA(name) : type.name.equals(name));
  }

  /** The full name of the one class that a text stands for. */
  public static String className(Heap heap, String text) {
    List<String> names = names(heap, withoutSubclasses(text));
    if (names.isEmpty()) {
      throw noClass(heap, withoutSubclasses(text));
    }
    if (names.size() > 1) {
      throw new BadInputException(
          "'"
              + text
              + "' could be "
              + names.size()
              + " classes; give a full name, such as "
              + String.join(" or ", names.subList(0, Math.min(4, names.size()))));
    }
    return names.get(0);
  }

  /** The classes whose names are nearly this text, whatever their packages. */
  public static List<String> nearestClasses(Heap heap, String text) {
    return Spelling.nearest(
        text,
        heap.types.all().stream().map(type -> type.name),
        name -> name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1));
  }

  private static BadInputException noClass(Heap heap, String text) {
    List<String> near = nearestClasses(heap, text);
    return new BadInputException(
        "the dump has no class '"
            + text
            + "'"
            + (near.isEmpty()
                ? "; 'borescope heap classes --filter TEXT' finds names"
                : Spelling.question(near)));
  }

  private static String withoutSubclasses(String text) {
    return text.endsWith(SUBCLASSES) ? text.substring(0, text.length() - 1) : text;
  }

  /** The full name that is this text, or failing that all that end with it. */
  private static List<String> names(Heap heap, String text) {
    String exact = text.replace('/', '.');
    String dotted = exact.replace('$', '.');
    Set<String> whole = new TreeSet<>();
    Set<String> endings = new TreeSet<>();
    for (Type type : heap.types.all()) {
      // Obfuscated code has both a.b.c and a.b$c.
      if (type.name.equals(exact)) {
        return List.of(exact);
      }
      String plain = type.name.replace('$', '.');
      if (plain.equals(dotted)) {
        whole.add(type.name);
      } else if (plain.endsWith("." + dotted)) {
        endings.add(type.name);
      }
    }
    return List.copyOf(whole.isEmpty() ? endings : whole);
  }

  private static int classObject(Heap heap, String text) {
    boolean[] wanted = types(heap, text);
    int[] objects =
        IntStream.range(0, wanted.length)
            .filter(type -> wanted[type])
            .map(heap.graph::classObject)
            .toArray();
    if (objects.length > 1) {
      throw new BadInputException(
          objects.length
              + " loaders define "
              + text
              + "; give the id of one copy, such as "
              + Arrays.stream(objects)
                  .limit(4)
                  .mapToObj(object -> Labels.id(heap, object))
                  .collect(joining(" or ")));
    }
    return objects[0];
  }

  private static int follow(Heap heap, int object, String path) {
    if (path.isEmpty()) {
      return object;
    }
    FieldPath.End end = new FieldPath(new Values(heap), heap, path).follow(object);
    if (end.stopped() != null) {
      throw new BadInputException(end.stopped().problem(end.object()));
    }
    if (end.primitive() != null) {
      throw new BadInputException(
          "the path ends in a primitive, which is no object; 'borescope heap object DUMP "
              + Labels.id(heap, end.object())
              + "' shows it");
    }
    return end.object();
  }
}
