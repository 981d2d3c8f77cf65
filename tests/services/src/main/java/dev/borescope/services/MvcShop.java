package dev.borescope.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/**
 * Spring MVC on Tomcat, with Hikari. It takes Spring's options, and its peer's port as a property.
 */
@EnableAutoConfiguration
@RestController
public class MvcShop {
  private static final int PEER = Integer.getInteger("peer", 0);

  private final HikariDataSource pool;
  private final JdbcTemplate database;
  private final ExecutorService pricing = Work.pool("pricing", 1);
  private final RestClient http =
      RestClient.builder()
          .requestFactory(
              new JdkClientHttpRequestFactory(
                  HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()))
          .build();

  MvcShop(JdbcTemplate database) {
    this.database = database;
    pool = (HikariDataSource) requireNonNull(database.getDataSource());
    database.execute("create table lines(id int primary key, sku varchar(40))");
    for (int id = 0; id < 20; id++) {
      database.update("insert into lines values (?, ?)", id, "sku" + id);
    }
  }

  /** One statement for the ids, and one for each of the twenty. */
  @GetMapping("/orders")
  int orders() {
    int found = 0;
    for (Integer id : database.queryForList("select id from lines", Integer.class)) {
      found += database.queryForList("select sku from lines where id = ?", id).size();
    }
    return found;
  }

  @GetMapping("/items/{id}")
  int item(@PathVariable("id") int id) {
    return database.queryForList("select id, sku from lines where id = ?", id % 20).size();
  }

  @GetMapping("/users/{name}")
  int user(@PathVariable("name") String name) {
    return database
        .queryForList("select id from lines where sku = '" + name + "' /* " + name + " */")
        .size();
  }

  /** For PostgreSQL. */
  @GetMapping("/slow")
  int slow() {
    return database.queryForList("select pg_sleep(0.1)").size();
  }

  @GetMapping("/report")
  String report() throws SQLException {
    try (Connection held = pool.getConnection()) {
      return Work.nap(100) + held.isClosed();
    }
  }

  @GetMapping("/quote/{id}")
  @Nullable String quote(@PathVariable("id") int id, @RequestParam("token") String token) {
    return http.get()
        .uri("http://127.0.0.1:" + PEER + "/rate/" + id + "?token=" + token)
        .retrieve()
        .body(String.class);
  }

  @GetMapping("/socket")
  int socket() throws IOException {
    try (Socket socket = new Socket("localhost", PEER)) {
      socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      return socket.getInputStream().readAllBytes().length;
    }
  }

  @GetMapping("/price")
  CompletableFuture<String> price() {
    return CompletableFuture.supplyAsync(() -> Work.burn(30), pricing);
  }

  @GetMapping("/lock")
  String lock() {
    return Work.hog(50);
  }

  @GetMapping({"/burn", "/throw", "/hang"})
  int plain(jakarta.servlet.http.HttpServletRequest request) {
    return Work.serve(request.getRequestURI());
  }

  @Bean
  RouterFunction<ServerResponse> routes() {
    return RouterFunctions.route()
        .path("/api", api -> api.GET("/tags/{tag}", request -> ServerResponse.ok().body("ok")))
        .build();
  }

  public static void main(String[] arguments) throws IOException {
    start(MvcShop.class, WebApplicationType.SERVLET, arguments);
  }

  static void start(Class<?> shop, WebApplicationType type, String[] arguments) throws IOException {
    SpringApplication application = new SpringApplication(shop);
    application.setWebApplicationType(type);
    application.setDefaultProperties(
        Map.of(
            "server.address",
            "127.0.0.1",
            "server.port",
            "0",
            "logging.level.root",
            "off",
            "spring.main.banner-mode",
            "off",
            "spring.mvc.servlet.load-on-startup",
            "1"));
    String port =
        application.run(arguments).getEnvironment().getRequiredProperty("local.server.port");
    Work.announce("spring", Integer.parseInt(port));
    Work.serveUntilTold();
  }
}
