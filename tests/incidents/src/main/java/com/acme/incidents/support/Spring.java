package com.acme.incidents.support;

import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Starts Spring Boot on loopback with one controller, and {@code /products/{id}} beside it. */
public final class Spring {
  private Spring() {}

  /** Spring MVC on Tomcat. Each setting is {@code name=value}. Returns the port. */
  public static int mvc(Class<?> controller, String... settings) {
    return start(
        new SpringApplication(Products.class, controller), WebApplicationType.SERVLET, settings);
  }

  /** WebFlux on Reactor Netty. Returns the port. */
  public static int webFlux(Class<?> controller) {
    return start(
        new SpringApplication(Products.class, Netty.class, controller),
        WebApplicationType.REACTIVE);
  }

  private static int start(
      SpringApplication application, WebApplicationType type, String... settings) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "server.address=127.0.0.1",
                "server.port=0",
                "spring.main.banner-mode=off",
                "spring.mvc.servlet.load-on-startup=1",
                "spring.autoconfigure.exclude=org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"));
    all.addAll(List.of(settings));
    application.setWebApplicationType(type);
    String[] arguments = all.stream().map(setting -> "--" + setting).toArray(String[]::new);
    return Integer.parseInt(
        application.run(arguments).getEnvironment().getRequiredProperty("local.server.port"));
  }

  @EnableAutoConfiguration
  @RestController
  static class Products {
    @GetMapping("/products/{id}")
    String product(@PathVariable("id") int id) {
      return Catalogue.describe(id);
    }
  }

  /** Tomcat is on the class path too, and would be preferred. */
  static class Netty {
    @Bean
    NettyReactiveWebServerFactory server() {
      return new NettyReactiveWebServerFactory();
    }
  }
}
