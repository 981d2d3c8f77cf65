package dev.borescope.internal.heap.query;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Spelling;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;
import org.h2.message.DbException;

/** Turns what H2 throws into one line that says what to change. */
final class Failures {
  private static final Pattern NAME = Pattern.compile("\"(.*)\"");
  private static final Pattern SYNTAX =
      Pattern.compile("\\[\\*](.*?)\"(?:; expected \"(.*)\")?$", Pattern.DOTALL);

  private static final int EXCERPT = 30;
  private static final int LONGEST = 300;

  private Failures() {}

  static RuntimeException explain(
      DbException failure, String sql, HeapSchema schema, MemoryGuard guard) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof BadInputException own) {
        return own;
      }
      if (cause instanceof OutOfMemoryError) {
        return guard.failure();
      }
    }
    // Outside English, a translation comes first.
    String message = ((JdbcException) failure.getSQLException()).getOriginalMessage();
    message = message.substring(message.lastIndexOf('\n') + 1);
    Matcher quoted = NAME.matcher(message);
    String name = quoted.find() ? quoted.group(1) : "";
    return switch (failure.getErrorCode()) {
      case ErrorCode.STATEMENT_WAS_CANCELED -> guard.failure();
      case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1,
          ErrorCode.TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1,
          ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2 ->
          new BadInputException(schema.noTable(name));
      case ErrorCode.SCHEMA_NOT_FOUND_1 ->
          new BadInputException(
              "no class of that name starts with '"
                  + name
                  + ".'; a whole name in double quotes gets suggestions");
      case ErrorCode.COLUMN_NOT_FOUND_1 -> new BadInputException(noColumn(name, sql, schema));
      case ErrorCode.FUNCTION_NOT_FOUND_1 ->
          new BadInputException(
              "there is no function '" + name + "'" + Spelling.advice(name, Functions.NAMES));
      case ErrorCode.METHOD_NOT_FOUND_1 ->
          new BadInputException(
              name.replaceFirst(" .*", "")
                  + "() has the wrong number of arguments; 'borescope heap query --help' has them");
      case ErrorCode.ADMIN_RIGHTS_REQUIRED ->
          new BadInputException("a query can read only the dump: no files, code or connections");
      case ErrorCode.SYNTAX_ERROR_1, ErrorCode.SYNTAX_ERROR_2 ->
          new BadInputException(syntax(message));
      case ErrorCode.DATA_CONVERSION_ERROR_1 ->
          new BadInputException(
              "a value has the wrong type ("
                  + cut(name, EXCERPT * 2)
                  + "); ids, and columns of mixed classes, are text, which goes in single quotes");
      default -> new BadInputException("the query failed: " + cut(message, LONGEST));
    };
  }

  private static String noColumn(String name, String sql, HeapSchema schema) {
    String column = name.substring(name.lastIndexOf('.') + 1);
    boolean isPath = name.chars().filter(letter -> letter == '.').count() > 1;
    boolean isElsewhere = schema.columns().stream().anyMatch(column::equalsIgnoreCase);
    return "there is no column '"
        + name
        + "'"
        + (isPath || isElsewhere
            ? "; check the table's alias, or for a path use field(this, 'a.b')"
            : Spelling.advice(column, schema.columns()))
        + (!isPath && sql.contains("\"" + name + "\"") ? " (text goes in single quotes)" : "");
  }

  private static String syntax(String message) {
    Matcher parts = SYNTAX.matcher(message);
    if (!parts.find()) {
      return cut(message, LONGEST);
    }
    String rest = parts.group(1).replace("\"\"", "\"").replace("\\000a", " ").strip();
    return "syntax error at "
        + (rest.isEmpty() ? "the end" : "'" + cut(rest, EXCERPT) + "'")
        + (parts.group(2) == null || parts.group(2).length() > EXCERPT
            ? ""
            : ", expected " + parts.group(2))
        + "; a name that is a keyword, or has [] or +, goes in double quotes";
  }

  private static String cut(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }
}
