package dev.borescope.internal.agent.watch;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.options.watch.Comparison;
import dev.borescope.internal.options.watch.Comparison.Operator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Compares the value at the end of a path with a literal. Once it has met a class, it calls only
 * intrinsics and allocates nothing.
 */
final class ValueTest extends ClassCache<ValueTest.Reading> {
  static final int FALSE = 0;
  static final int TRUE = 1;

  /** Neither holds, nor its negation. */
  static final int UNKNOWN = 2;

  private static final Set<String> WRAPPERS =
      Set.of(
          "java.util.Optional",
          "java.util.concurrent.atomic.AtomicBoolean",
          "java.util.concurrent.atomic.AtomicInteger",
          "java.util.concurrent.atomic.AtomicLong",
          "java.util.concurrent.atomic.AtomicReference");

  private static final long CONSTANT_NAME = RAW.objectFieldOffset(Enum.class, "name");

  // How an object is compared.
  private static final int ANSWER_FALSE = 0;
  private static final int ANSWER_TRUE = 1;
  private static final int MISMATCH = 2;
  private static final int UNWRAP = 3;
  private static final int UNWRAP_BOOLEAN = 4;
  private static final int BIG_NUMBER = 5;
  private static final int IDENTIFIER = 6;

  /** How the objects of a class are compared, and the fields that takes. */
  record Reading(int how, @Nullable Field first, @Nullable Field second) {
    Reading(int how) {
      this(how, null, null);
    }
  }

  private final Comparison comparison;
  private final Layouts layouts;
  private final Notes notes;

  private final boolean isPresence;
  private final boolean isInstanceOf;
  private final boolean isNullTest;
  private final boolean takesLess;
  private final boolean takesEqual;
  private final boolean takesGreater;
  private final boolean takesUnequal;

  // The literal, in each form that it has.
  private final @Nullable String text;
  private final char @Nullable [] part;
  private final boolean isWhole;
  private final boolean isNumber;
  private final boolean isBoolean;
  private final boolean isChar;
  private final long whole;
  private final double real;
  private final long @Nullable [] identifier;

  private volatile boolean hasWarned;

  ValueTest(Comparison comparison, Layouts layouts, Notes notes) {
    this.comparison = comparison;
    this.layouts = layouts;
    this.notes = notes;
    Operator operator = comparison.operator();
    Object literal = comparison.literal();
    isPresence = operator == Operator.PRESENT;
    isInstanceOf = operator == Operator.INSTANCE_OF;
    isNullTest = literal == null && !isPresence;
    takesUnequal = operator == Operator.NOT_EQUAL;
    takesLess = takesUnequal || operator == Operator.LESS || operator == Operator.AT_MOST;
    takesGreater = takesUnequal || operator == Operator.GREATER || operator == Operator.AT_LEAST;
    takesEqual =
        operator == Operator.EQUAL || operator == Operator.AT_MOST || operator == Operator.AT_LEAST;
    text = literal instanceof String string ? string : null;
    part = text != null && operator == Operator.CONTAINS ? text.toCharArray() : null;
    isWhole = literal instanceof Long;
    isNumber = literal instanceof Number;
    isBoolean = literal instanceof Boolean;
    isChar = text != null && text.length() == 1 && (takesEqual || takesUnequal);
    real = literal instanceof Number number ? number.doubleValue() : 0;
    whole =
        literal instanceof Long number
            ? number
            : text != null && isChar ? text.charAt(0) : Boolean.TRUE.equals(literal) ? 1 : 0;
    identifier = text != null && part == null ? identifierOf(text) : null;
  }

  /** Whether a primitive of this type can be compared at all. */
  boolean suits(char type) {
    return type == 'Z' ? isBoolean || isPresence : isNumber || (type == 'C' && isChar);
  }

  /** Whether a string or an enum's constant can. */
  boolean suitsText() {
    return text != null || isNullTest || isPresence;
  }

  int test(char type, long bits) {
    if (!suits(type)) {
      return mismatch(type == 'Z' ? boolean.class : Number.class);
    } else if (isPresence) {
      return answer(bits != 0);
    } else if (type == 'F') {
      return order(Double.longBitsToDouble(bits), (float) real);
    } else if (type == 'D') {
      return order(Double.longBitsToDouble(bits), real);
    } else if (isNumber && !isWhole) {
      return order((double) bits, real);
    }
    return answer(bits < whole ? takesLess : bits > whole ? takesGreater : takesEqual);
  }

  int test(@Nullable Object value) {
    return test(value, true);
  }

  private int test(@Nullable Object value, boolean mayUnwrap) {
    if (isNullTest) {
      return equality(value == null);
    } else if (value == null) {
      boolean isEquality = takesUnequal || (takesEqual && !takesLess && !takesGreater);
      return isPresence ? FALSE : isEquality ? equality(false) : UNKNOWN;
    }
    if (text != null && !isInstanceOf) {
      Object name = value instanceof Enum<?> ? RAW.getReference(value, CONSTANT_NAME) : value;
      if (name instanceof String string) {
        return part != null
            ? answer(RawText.contains(string, part))
            : equality(RawText.equal(string, text));
      }
    }
    Reading reading = PathTest.lookUp(this, value.getClass());
    if (reading == null) {
      return UNKNOWN;
    }
    Field first = reading.first;
    Field second = reading.second;
    if (reading.how == UNWRAP && first != null && first.type() == Field.REFERENCE) {
      return mayUnwrap ? test(first.reference(value), false) : UNKNOWN;
    } else if ((reading.how == UNWRAP || reading.how == UNWRAP_BOOLEAN) && first != null) {
      return test(reading.how == UNWRAP ? first.type() : 'Z', first.bits(value));
    } else if (reading.how == IDENTIFIER && first != null && second != null && identifier != null) {
      return equality(first.bits(value) == identifier[0] && second.bits(value) == identifier[1]);
    } else if (reading.how == BIG_NUMBER) {
      return testBig(value, first, second);
    }
    return reading.how == MISMATCH
        ? mismatch(value.getClass())
        : answer(reading.how == ANSWER_TRUE);
  }

  @Override
  protected Reading compute(Class<?> type) {
    if (isInstanceOf) {
      return new Reading(isSubtype(type, String.valueOf(text)) ? ANSWER_TRUE : ANSWER_FALSE);
    }
    String name = type.getName();
    boolean isFlag =
        type == Boolean.class || name.equals("java.util.concurrent.atomic.AtomicBoolean");
    boolean isBox =
        type == Character.class
            || (name.startsWith("java.lang.") && type.getSuperclass() == Number.class);
    Layout layout = layouts.get(type);
    if (isPresence && !isFlag) {
      return new Reading(ANSWER_TRUE);
    } else if (isFlag || isBox || WRAPPERS.contains(name)) {
      return new Reading(isFlag ? UNWRAP_BOOLEAN : UNWRAP, layout.jdkField("value"), null);
    } else if (isNumber && (type == BigDecimal.class || type == BigInteger.class)) {
      return new Reading(BIG_NUMBER, layout.jdkField("intCompact"), layout.jdkField("scale"));
    } else if (identifier != null && type == UUID.class) {
      return new Reading(
          IDENTIFIER, layout.jdkField("mostSigBits"), layout.jdkField("leastSigBits"));
    }
    return new Reading(MISMATCH);
  }

  /** Compares as doubles. The fields are a BigDecimal's digits and scale. */
  private int testBig(Object number, @Nullable Field compact, @Nullable Field scale) {
    if (compact != null && scale != null && compact.bits(number) != Long.MIN_VALUE) {
      return order(scaled((double) compact.bits(number), scale.bits(number)), real);
    }
    AgentWork work = AgentWork.begin();
    if (work == null) {
      return UNKNOWN;
    }
    try {
      Object digits = scale == null ? number : layouts.reference(number, "intVal");
      if (!(layouts.reference(digits, "mag") instanceof int[] words)) {
        return UNKNOWN;
      }
      double size = 0;
      for (int index = 0; index < words.length && !Double.isInfinite(size); index++) {
        size = size * 0x1p32 + (double) Integer.toUnsignedLong(words[index]);
      }
      size *= (double) layouts.number(digits, "signum");
      return order(scale == null ? size : scaled(size, scale.bits(number)), real);
    } finally {
      work.end();
    }
  }

  /** One division by an exact power rounds as reading the literal did. */
  private static double scaled(double digits, long scale) {
    double power = Math.pow(10, (double) (scale < 0 ? -scale : scale));
    return scale < 0 ? digits * power : digits / power;
  }

  /** By name, since loading the class could run a loader's code. */
  private static boolean isSubtype(@Nullable Class<?> type, String pattern) {
    if (type == null) {
      return false;
    } else if (isNamed(type, pattern)) {
      return true;
    }
    for (Class<?> face : type.getInterfaces()) {
      if (isSubtype(face, pattern)) {
        return true;
      }
    }
    return isSubtype(type.getSuperclass(), pattern);
  }

  /** A nested class also answers to its own name, and to that with a dot before it. */
  static boolean isNamed(Class<?> type, String pattern) {
    String dotted = type.getName().replace('$', '.');
    return MethodPattern.namesClass(pattern, type.getName())
        || dotted.equals(pattern)
        || dotted.endsWith('.' + pattern);
  }

  private static long @Nullable [] identifierOf(String text) {
    if (!text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      return null;
    }
    UUID id = UUID.fromString(text);
    return new long[] {id.getMostSignificantBits(), id.getLeastSignificantBits()};
  }

  private int mismatch(Class<?> type) {
    AgentWork work = hasWarned ? null : AgentWork.begin();
    if (work != null) {
      try {
        hasWarned = true;
        String what = type == Number.class ? "a number" : "of the type " + type.getTypeName();
        notes.add(comparison.path() + " is no match where it is " + what + ", " + incomparable());
      } finally {
        work.end();
      }
    }
    return UNKNOWN;
  }

  /** Ends a sentence about a value that does not suit. */
  String incomparable() {
    Object literal = comparison.literal();
    return isPresence
        ? "which is neither true nor false"
        : isInstanceOf
            ? "which has no class"
            : "which cannot be compared with " + (text != null ? '"' + text + '"' : literal);
  }

  private int order(double value, double literal) {
    return answer(
        value < literal
            ? takesLess
            : value > literal ? takesGreater : value == literal ? takesEqual : takesUnequal);
  }

  private int equality(boolean isEqual) {
    return answer(isEqual ? takesEqual : takesUnequal);
  }

  private static int answer(boolean truth) {
    return truth ? TRUE : FALSE;
  }
}
