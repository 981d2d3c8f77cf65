package dev.borescope.internal.agent.requests.libraries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.internal.agent.requests.text.Dialect;
import dev.borescope.internal.agent.requests.tracking.Name;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Any JDBC driver or pool. Their classes are known only by what they implement. */
final class Jdbc extends Library {
  private static final String SQL = "(Ljava/lang/String;";
  private static final String LOG_IN = SQL + "Ljava/lang/String;)Ljava/sql/Connection;";
  private static final String[] TYPE_WORDS = {"Statement", "Connection", "DataSource"};
  private static final List<String> TELLTALES =
      List.of("executeQuery", "executeUpdate", "prepareStatement");

  private final TypeTest statements = new TypeTest("java.sql.Statement");
  private final TypeTest connections = new TypeTest("java.sql.Connection");
  private final TypeTest sources = new TypeTest("javax.sql.DataSource");
  private final FieldPath poolName = anyField("poolName");

  /** Where H2, PostgreSQL, MySQL and others keep the text of one prepared before the recording. */
  private final FieldPath[] ownText = {
    anyField("command.sql"),
    anyField("preparedQuery.key"),
    anyField("preparedQuery.key.sql"),
    anyField("query.originalSql"),
    anyField("sql")
  };

  private final ClassCache<Dialect> dialects =
      new ClassCache<>() {
        @Override
        protected Dialect compute(Class<?> type) {
          return Dialect.ofDriver(type.getName());
        }
      };

  Jdbc(Libraries all) {
    super("JDBC", all);
    onAny(
        "",
        new Execute(null),
        "execute()",
        "execute" + SQL,
        "executeQuery()",
        "executeQuery" + SQL,
        "executeUpdate()",
        "executeUpdate" + SQL,
        "executeLargeUpdate()",
        "executeLargeUpdate" + SQL,
        "executeBatch()",
        "executeLargeBatch()");
    onAny("", new Execute("COMMIT"), "commit()");
    onAny("", new Execute("ROLLBACK"), "rollback()");
    onAny("", new Prepare(false), "prepareStatement" + SQL, "prepareCall" + SQL);
    // A plain statement's batch goes by its first member.
    onAny("", new Prepare(true), "addBatch" + SQL);
    onAny(
        "",
        new Hook() {
          @Override
          @Nullable Object enter(Object closed) {
            if (!tracker.database.forget(closed)) {
              tracker.database.release(closed);
            }
            return null;
          }
        },
        "close()");
    onAny(
        "",
        new Hook() {
          @Override
          @Nullable Object enter(Object source) {
            if (!sources.has(source) || fillsAPool(source.getClass().getName())) {
              return null;
            }
            String own = poolName.text(source);
            return tracker.database.beginWait(
                own != null ? own : source.getClass().getName(), own != null);
          }

          @Override
          void exit(
              Object source, @Nullable Object state, @Nullable Object connection, long number) {
            if (state instanceof ThreadContext context) {
              tracker.database.end(context, connection);
            }
          }
        },
        "getConnection(");
    // A connection that a driver's own source gives to the pool is not in use.
    onAny(
        "com.zaxxer.hikari.pool.PoolBase",
        new Hook() {
          @Override
          void returned(Object pool, @Nullable Object connection) {
            tracker.database.release(connection);
          }
        },
        "newConnection(");
  }

  @Override
  public boolean claims(Class<?> type) {
    return !type.isInterface()
        && !onlyDelegates(type.getName())
        && (statements.isAbove(type)
            || connections.isAbove(type)
            || sources.isAbove(type)
            // Tomcat's pool: only its subclass is a DataSource.
            || type.getName().endsWith(".DataSourceProxy"));
  }

  /** Its supertypes may not be loaded yet, so their names must do. The hooks test each object. */
  @Override
  public boolean claims(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    if (!text.contains("java/sql/")) {
      return false;
    }
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_CODE);
    boolean found = false;
    for (String word : TYPE_WORDS) {
      found |= (type.superName + type.interfaces).contains(word);
    }
    for (MethodNode method : type.methods) {
      found |= TELLTALES.contains(method.name) || method.desc.equals(LOG_IN);
    }
    return found
        && !onlyDelegates(type.name.replace('/', '.'))
        && (type.access & Opcodes.ACC_INTERFACE) == 0;
  }

  private static boolean fillsAPool(String source) {
    return source.endsWith(".hikari.util.DriverDataSource")
        || source.endsWith(".c3p0.DriverManagerDataSource");
  }

  /** Probes in Hikari's two layers of wrappers would double a statement's cost, and add nothing. */
  private static boolean onlyDelegates(String className) {
    return className.startsWith("com.zaxxer.hikari.pool.")
        && !className.endsWith(".ProxyConnection");
  }

  /** Gives a statement its text: one that a connection returns, or one that is given a batch. */
  private final class Prepare extends Hook {
    private final boolean isBatch;

    Prepare(boolean isBatch) {
      this.isBatch = isBatch;
    }

    @Override
    @Nullable Object enter(Object self, @Nullable Object sql) {
      return sql != null
              && (isBatch ? statements : connections).has(self)
              && tracker.database.preparing()
          ? sql
          : null;
    }

    @Override
    void exit(Object self, @Nullable Object state, @Nullable Object result, long number) {
      if (state instanceof String sql) {
        Object statement = isBatch && number >= 0 ? self : result;
        tracker.database.prepared(statement, sql, dialects.get(self.getClass()));
      }
    }
  }

  private final class Execute extends Hook {
    private final TypeTest prepared = new TypeTest("java.sql.PreparedStatement");

    /** For a method of a connection's. */
    private final @Nullable String fixedSql;

    Execute(@Nullable String fixedSql) {
      this.fixedSql = fixedSql;
    }

    @Override
    @Nullable Object enter(Object self, @Nullable Object first) {
      if (!(fixedSql == null ? statements : connections).has(self)) {
        return null;
      }
      Dialect dialect = dialects.get(self.getClass());
      String sql = first instanceof String given ? given : fixedSql;
      Name known = sql == null ? tracker.database.nameOf(self) : null;
      if (sql == null
          && known == null
          && dialect != Dialect.UNKNOWN
          && tracker.database.needsName()) {
        known = recover(self, dialect);
      } else if (known != null && !prepared.has(self)) {
        tracker.database.forget(self);
      }
      return tracker.database.begin(known, sql, dialect);
    }

    @Override
    void exit(Object self, @Nullable Object state, @Nullable Object result, long number) {
      if (state instanceof ThreadContext context) {
        tracker.database.end(context, null);
      }
    }

    /** Only a known driver's fields are trusted to hold SQL. */
    private @Nullable Name recover(Object statement, Dialect dialect) {
      for (int index = 0; index < ownText.length; index++) {
        String sql = ownText[index].text(statement);
        if (sql != null) {
          tracker.database.remember(statement, sql, dialect);
          return tracker.database.nameOf(statement);
        }
      }
      return null;
    }
  }
}
