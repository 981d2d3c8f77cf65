package dev.borescope.services;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Spring WebFlux on Reactor Netty. */
@EnableAutoConfiguration(
    excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
@RestController
public class FluxShop {
  private final ExecutorService parsing = Work.pool("parsing", 4);
  private final ExecutorService pricing = Work.pool("pricing", 1);
  private final WebClient http =
      WebClient.create("http://127.0.0.1:" + Integer.getInteger("peer", 0));

  @GetMapping("/hop/{name}")
  Mono<String> hop() {
    return Mono.fromFuture(
        CompletableFuture.supplyAsync(() -> 40, parsing).thenApplyAsync(Work::nap, pricing));
  }

  @GetMapping("/block")
  Mono<String> block() {
    return Mono.fromCallable(() -> Work.nap(50));
  }

  @GetMapping("/schedulers")
  Mono<String> schedulers() {
    return Mono.fromCallable(() -> Work.burn(15))
        .subscribeOn(Schedulers.boundedElastic())
        .publishOn(Schedulers.parallel())
        .map(done -> Work.burn(15));
  }

  /** The work comes after the answer, on the client's event loop. */
  @GetMapping("/quote")
  Mono<String> quote() {
    return http.get().uri("/rate").retrieve().bodyToMono(String.class).map(rate -> Work.burn(20));
  }

  @GetMapping("/throw")
  Mono<String> fail() {
    return Mono.error(new IllegalStateException("planted"));
  }

  @Bean
  RouterFunction<ServerResponse> routes() {
    return RouterFunctions.route()
        .path("/api", api -> api.GET("/tags/{tag}", request -> ServerResponse.ok().bodyValue("ok")))
        .build();
  }

  /** Tomcat is on the class path too, and would be preferred. */
  @Bean
  NettyReactiveWebServerFactory server() {
    return new NettyReactiveWebServerFactory();
  }

  public static void main(String[] arguments) throws IOException {
    MvcShop.start(FluxShop.class, WebApplicationType.REACTIVE, arguments);
  }
}
