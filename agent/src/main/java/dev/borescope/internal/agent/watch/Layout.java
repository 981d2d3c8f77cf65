package dev.borescope.internal.agent.watch;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.Jvmti;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A class's instance fields, and which of them are worth showing. They come from JVMTI, which loads
 * no field's type. Immutable, and it keeps no class loaded.
 */
final class Layout {
  /** The JDK's classes that a few fields sum up. Those are shown at any depth, and no others. */
  private static final Map<String, String> SUMMARIES =
      Map.ofEntries(
          Map.entry("java.lang.Throwable", "detailMessage cause"),
          Map.entry("java.lang.Thread", "name"),
          Map.entry("java.lang.ClassLoader", "name"),
          Map.entry("java.lang.Module", "name"),
          Map.entry("java.lang.ref.Reference", "referent"),
          Map.entry("java.io.File", "path"),
          Map.entry("sun.nio.fs.UnixPath", "path"),
          Map.entry("java.nio.charset.Charset", "name"),
          Map.entry("java.math.BigDecimal", "intCompact scale intVal"),
          Map.entry("java.math.BigInteger", "signum mag"),
          Map.entry("java.net.URI", "string scheme authority path query"),
          Map.entry("java.time.Instant", "seconds nanos"),
          Map.entry("java.time.Duration", "seconds nanos"),
          Map.entry("java.time.LocalDate", "year month day"),
          Map.entry("java.time.LocalTime", "hour minute second nano"),
          Map.entry("java.time.LocalDateTime", "date time"),
          Map.entry("java.time.OffsetDateTime", "dateTime offset"),
          Map.entry("java.time.ZonedDateTime", "dateTime offset zone"),
          Map.entry("java.time.ZoneOffset", "id"),
          Map.entry("java.time.ZoneRegion", "id"),
          Map.entry("java.util.Date", "fastTime"),
          Map.entry("java.sql.Timestamp", "fastTime nanos"),
          Map.entry("java.util.UUID", "mostSigBits leastSigBits"),
          Map.entry("java.util.Currency", "currencyCode"),
          Map.entry("java.util.Locale", "baseLocale"),
          Map.entry("sun.util.locale.BaseLocale", "language region"),
          Map.entry("java.util.regex.Pattern", "pattern"),
          Map.entry("java.util.Optional", "value"),
          Map.entry("java.util.concurrent.CompletableFuture", "result"),
          Map.entry("java.util.concurrent.CompletableFuture$AltResult", "ex"),
          Map.entry("java.util.concurrent.atomic.AtomicReference", "value"),
          Map.entry("java.util.concurrent.atomic.AtomicBoolean", "value"),
          Map.entry("java.util.concurrent.atomic.AtomicInteger", "value"),
          Map.entry("java.util.concurrent.atomic.AtomicLong", "value"));

  /** As Java writes it. */
  final String typeName;

  /** For an array, the type of its elements, as in a {@link Field}. */
  final char elementType;

  /** Null unless it is or extends one of the JDK's collections that can be read. */
  final @Nullable Storage storage;

  final List<Field> summary = new ArrayList<>();

  /** What an open object shows beside its summary and its elements, a superclass's first. */
  final List<Field> shown = new ArrayList<>();

  /** A field that a subclass hides has its class in its name. */
  private final Map<String, Field> byName = new LinkedHashMap<>();

  /** By the names that the JDK gave them, whatever an application's subclass hides. */
  private final Map<String, Field> ofJdk = new HashMap<>();

  /** Throws {@link JvmtiException} for a class that is not linked, and so has no instances. */
  Layout(Class<?> type, Jvmti jvmti) {
    typeName = type.getTypeName();
    elementType = type.isArray() ? Field.typeOf(type.getName().substring(1)) : Field.REFERENCE;
    storage = Storage.of(type);
    String summed = null;
    for (Class<?> owner = type; owner != null && !type.isArray(); owner = owner.getSuperclass()) {
      summed = summed == null ? SUMMARIES.get(owner.getName()) : summed;
      List<Field> declared = declare(owner, jvmti);
      if (summed == null && (storage == null || !isOfJdk(owner))) {
        shown.addAll(0, declared);
      }
    }
    for (String name : summed == null ? new String[0] : summed.split(" ", 0)) {
      Field field = ofJdk.get(name);
      if (field != null) {
        summary.add(field);
      }
    }
  }

  @Nullable Field field(String name) {
    Field field = byName.get(name);
    return field != null ? field : ofJdk.get(name);
  }

  @Nullable Field jdkField(String name) {
    return ofJdk.get(name);
  }

  List<Field> all() {
    return new ArrayList<>(byName.values());
  }

  List<String> names() {
    return new ArrayList<>(byName.keySet());
  }

  private static boolean isOfJdk(Class<?> owner) {
    return owner.getName().startsWith("java.") || SUMMARIES.containsKey(owner.getName());
  }

  private List<Field> declare(Class<?> owner, Jvmti jvmti) {
    // An offset is found by name alone, and an obfuscator may give two types' fields one name.
    Map<String, JvmField> unique = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (JvmField field : jvmti.classes().fields(owner)) {
      if (!seen.add(field.name())) {
        unique.remove(field.name());
      } else if (!Modifier.isStatic(field.modifiers())) {
        unique.put(field.name(), field);
      }
    }
    List<Field> fields = new ArrayList<>();
    String ownerName = owner.getName();
    for (JvmField declared : unique.values()) {
      String real = declared.name();
      String name = owner == Throwable.class && real.equals("detailMessage") ? "message" : real;
      if (byName.containsKey(name)) {
        name = ownerName.substring(ownerName.lastIndexOf('.') + 1) + '.' + name;
      }
      String descriptor = declared.descriptor();
      long offset = RAW.objectFieldOffset(owner, real);
      Field field = new Field(ownerName, name, descriptor, Field.typeOf(descriptor), offset);
      fields.add(field);
      byName.put(name, field);
      if (isOfJdk(owner)) {
        ofJdk.putIfAbsent(real, field);
      }
    }
    return fields;
  }
}
