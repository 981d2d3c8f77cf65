package dev.borescope.internal.options.watch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test in a {@link Condition}. If its path meets a null or lacks a field, it does not hold,
 * negated or not.
 *
 * @param path as it was typed, for messages
 * @param root an argument's index, or one of the constants here
 * @param literal null, or a {@link Long}, {@link Double}, {@link Boolean} or {@link String}. A time
 *     is in nanoseconds
 */
public record Comparison(
    String path,
    int root,
    List<Step> steps,
    Operator operator,
    @Nullable Object literal,
    boolean negated) {
  public static final int THIS = -1;
  public static final int RESULT = -2;
  public static final int THROWN = -3;
  public static final int TIME = -4;

  /**
   * A field, or for an empty name an element.
   *
   * @param key the element's index or key: a {@link Long} or a {@link String}
   */
  public record Step(String field, @Nullable Object key) {}

  /** How the path's value is tested. */
  public enum Operator {
    EQUAL("=="),
    NOT_EQUAL("!="),
    AT_MOST("<="),
    AT_LEAST(">="),
    LESS("<"),
    GREATER(">"),
    CONTAINS("contains"),
    INSTANCE_OF("instanceof"),

    /** A path alone, which holds unless it is null or false. */
    PRESENT("");

    final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    boolean orders() {
      return this == AT_MOST || this == AT_LEAST || this == LESS || this == GREATER;
    }

    /** The same with its sides exchanged. */
    Operator mirrored() {
      return switch (this) {
        case AT_MOST -> AT_LEAST;
        case AT_LEAST -> AT_MOST;
        case LESS -> GREATER;
        case GREATER -> LESS;
        default -> this;
      };
    }
  }

  /** Whether it is tested as the call begins. The others are tested as it ends. */
  public boolean isAtEntry() {
    return root >= THIS;
  }
}
