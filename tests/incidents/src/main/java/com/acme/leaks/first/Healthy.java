package com.acme.leaks.first;

import com.acme.incidents.support.Database;
import com.acme.incidents.support.Spring;
import com.acme.leaks.Dump;
import com.acme.leaks.Leak;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Heaps with large things in them, and no leak. */
@SuppressWarnings("all") // The faults are meant.
final class Healthy {
  private Healthy() {}

  @Leak({})
  static class Idle {
    static void run() {}
  }

  @Leak({})
  static class Compiler {
    static @Nullable Object task;

    static void run() throws IOException {
      JavaFileObject source =
          new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) {
              return "class A extends javax.swing.JTable { Object all = java.util.stream.Stream.of(1).toList(); java.sql.Connection c; }";
            }
          };
      JavacTask javac =
          (JavacTask)
              ToolProvider.getSystemJavaCompiler()
                  .getTask(null, null, null, List.of("-proc:none"), null, List.of(source));
      javac.analyze();
      task = javac;
    }
  }

  @Leak({})
  static class Lru {
    static final Map<Integer, byte[]> PAGES =
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) {
            return size() > 2500;
          }
        };

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        PAGES.put(i, new byte[4000]);
      }
    }
  }

  @Leak({})
  static class Plugins {
    static final List<ClassLoader> LOADERS = new ArrayList<>();

    static void run() throws ReflectiveOperationException {
      for (int i = 0; i < 3; i++) {
        LOADERS.add(Dump.deployment());
        Dump.create(LOADERS.get(i), Runners.WebApp.class);
      }
    }
  }

  @Leak({})
  static class Soft {
    static final Map<Integer, byte[]> IMAGES =
        CacheBuilder.newBuilder().softValues().<Integer, byte[]>build().asMap();

    static void run() {
      for (int i = 0; i < 2000; i++) {
        IMAGES.put(i, new byte[5000]);
      }
    }
  }

  @Leak({})
  static class BoundedGuava {
    static final Map<Integer, byte[]> PRICES =
        CacheBuilder.newBuilder().maximumSize(4000).<Integer, byte[]>build().asMap();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        PRICES.put(i, new byte[2000]);
      }
    }
  }

  @Leak({})
  static class RecentEvents {
    static final int MAX_EVENTS = 7777;
    static final Deque<byte[]> EVENTS = new ArrayDeque<>();

    static void run() {
      for (int i = 0; i < 20_000; i++) {
        EVENTS.add(new byte[1000]);
        if (EVENTS.size() > MAX_EVENTS) {
          EVENTS.remove();
        }
      }
    }
  }

  @Leak(
      value = {},
      flags = {"-Dgarbage=true", "-XX:+UseSerialGC", "-Xmn200m"})
  static class Garbage {
    static void run() {
      List<byte[]> batch = new ArrayList<>();
      for (int i = 0; i < 30_000; i++) {
        batch.add(new byte[1000]);
      }
    }
  }

  @Leak({})
  @RestController
  static class Shop {
    final DataSource pool;
    final Cache<Integer, byte[]> pages = Caffeine.newBuilder().maximumSize(500).build();

    Shop() throws SQLException {
      pool = Database.hikari("shop", 10, Database.embedded());
    }

    @GetMapping("/page/{id}")
    String page(@PathVariable("id") int id) throws SQLException {
      return Database.anyCustomer(pool) + pages.get(id, key -> new byte[20_000]).length;
    }

    static void run() throws IOException {
      Dump.get(Spring.mvc(Shop.class, "server.tomcat.threads.min-spare=200"), "/page/", 800);
    }
  }

  @Leak({})
  @RestController
  static class Reactive {
    static void run() throws IOException {
      Dump.get(Spring.webFlux(Reactive.class), "/products/", 200);
    }
  }
}
