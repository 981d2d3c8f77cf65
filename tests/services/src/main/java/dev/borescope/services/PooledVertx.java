package dev.borescope.services;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Vert.x, with three pools of one connection each. Those for JDBC keep their statements. */
public final class PooledVertx {
  private static final String URL = "jdbc:h2:mem:pooled";

  private PooledVertx() {}

  public static void main(String[] arguments) throws IOException {
    ((ch.qos.logback.classic.Logger) org.slf4j.LoggerFactory.getLogger("ROOT"))
        .setLevel(ch.qos.logback.classic.Level.OFF);
    var tomcat = new org.apache.tomcat.jdbc.pool.DataSource();
    tomcat.setUrl(URL);
    tomcat.setDriverClassName("org.h2.Driver");
    tomcat.setInitialSize(1);
    tomcat.setMinIdle(1);
    tomcat.setMaxIdle(1);
    tomcat.setMaxActive(1);
    tomcat.setJdbcInterceptors("StatementCache");
    BasicDataSource dbcp = new BasicDataSource();
    dbcp.setUrl(URL);
    dbcp.setMaxTotal(1);
    dbcp.setPoolPreparedStatements(true);
    HttpClient client =
        HttpClient.create(
            ConnectionProvider.builder("one").maxConnections(1).pendingAcquireMaxCount(10).build());
    Vertx vertx = Vertx.vertx();
    int port =
        vertx
            .createHttpServer()
            .requestHandler(
                request -> {
                  String path = request.path();
                  Future<String> answer =
                      switch (path) {
                        case "/tomcat" -> vertx.executeBlocking(() -> query(tomcat), false);
                        case "/dbcp" -> vertx.executeBlocking(() -> query(dbcp), false);
                        case "/nap" -> vertx.executeBlocking(() -> Work.nap(30), false);
                        default ->
                            Future.fromCompletionStage(
                                client
                                    .get()
                                    .uri(
                                        "http://127.0.0.1:"
                                            + request.localAddress().port()
                                            + "/nap")
                                    .responseSingle((head, body) -> body.asString())
                                    .toFuture());
                      };
                  answer.onSuccess(text -> request.response().end(text));
                })
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    Work.announce("vertx", port);
    Work.serveUntilTold();
  }

  private static String query(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement("select 1 as \"One\"")) {
      statement.executeQuery().close();
      return Work.nap(30);
    }
  }
}
