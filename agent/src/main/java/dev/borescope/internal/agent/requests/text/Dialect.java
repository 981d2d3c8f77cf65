package dev.borescope.internal.agent.requests.text;

/** How a database reads quotes and backslashes, which decides where a literal ends. */
public enum Dialect {
  /** A backslash is an ordinary character, and double quotes enclose a name. */
  STANDARD,
  /** A backslash escapes, double quotes enclose a string, and {@code #} begins a comment. */
  MYSQL,
  /** It may be either, so whatever could be a literal is taken for one. */
  UNKNOWN;

  private static final String[] STANDARD_DRIVERS = {
    "org.postgresql.",
    "org.h2.",
    "org.hsqldb.",
    "org.apache.derby.",
    "org.duckdb.",
    "org.firebirdsql.",
    "oracle.jdbc.",
    "com.microsoft.sqlserver.",
    "com.ibm.db2."
  };

  /** By the name of one of the driver's classes. */
  public static Dialect ofDriver(String className) {
    for (String prefix : STANDARD_DRIVERS) {
      if (className.startsWith(prefix)) {
        return STANDARD;
      }
    }
    return className.startsWith("com.mysql.") || className.startsWith("org.mariadb.")
        ? MYSQL
        : UNKNOWN;
  }
}
