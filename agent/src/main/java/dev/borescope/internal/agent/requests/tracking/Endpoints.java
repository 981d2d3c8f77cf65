package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.requests.text.UrlPaths;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The endpoints that have been met. For any thread. */
public final class Endpoints {
  /** A client can send any word as a method. */
  private static final String[] METHODS = {
    "GET ",
    "POST ",
    "PUT ",
    "DELETE ",
    "PATCH ",
    "HEAD ",
    "OPTIONS ",
    "TRACE ",
    "CONNECT ",
    "QUERY ",
    "PROPFIND ",
    "PROPPATCH ",
    "MKCOL ",
    "COPY ",
    "MOVE ",
    "LOCK ",
    "UNLOCK "
  };

  private static final int MAX_NAME_LENGTH = 500;

  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<Integer, Endpoint> byId = new ConcurrentHashMap<>();
  private final Map<String, Route> routes = new ConcurrentHashMap<>();

  private record Route(String method, String pattern, Endpoint endpoint) {}

  private final Interner<Endpoint> all =
      new Interner<>() {
        @Override
        Endpoint create(String text) {
          Endpoint endpoint = new Endpoint(lastId.incrementAndGet(), text);
          byId.put(endpoint.id, endpoint);
          return endpoint;
        }
      };

  /** Returns a constant with a space at its end, which the other methods take. */
  static String method(String sent) {
    for (String method : METHODS) {
      if (method.length() == sent.length() + 1 && method.startsWith(sent)) {
        return method;
      }
    }
    return "OTHER ";
  }

  /** For a pattern of the application's, and a path that led to it. */
  Endpoint ofRoute(String method, String pattern, String path) {
    Endpoint known = all.recall(pattern, method);
    // A path that is spelt like the pattern may have left its folded name.
    if (known != null
        && known.name.length() == method.length() + pattern.length()
        && known.name.endsWith(pattern)) {
      return known;
    }
    Room.check();
    Endpoint endpoint = all.of(method + pattern, Limits.ROUTES);
    routes.putIfAbsent(
        endpoint.name, new Route(method, UrlPaths.contextOf(path, pattern) + pattern, endpoint));
    return all.remember(pattern, method, endpoint);
  }

  /** For a name that the client sent, and that has no ids in it. */
  Endpoint named(String name) {
    return name.length() > MAX_NAME_LENGTH ? other() : all.of(name, Limits.PATHS);
  }

  private Endpoint ofPath(String method, String path, boolean wasFound) {
    Endpoint known = all.recall(path, method);
    if (known != null) {
      return known;
    }
    Room.check();
    Endpoint endpoint =
        all.of(UrlPaths.fold(method, path), wasFound ? Limits.PATHS : Limits.PATHS_NOT_FOUND);
    return endpoint.name.endsWith(path) ? all.remember(path, method, endpoint) : endpoint;
  }

  /** What a request that has not reached its route will probably be. */
  Endpoint guess(String method, String path) {
    Endpoint routed = fitting(method, path, -1);
    return routed != null ? routed : ofPath(method, path, true);
  }

  /** For one that ended before any route, as if refused. A route that fits anything will not do. */
  Endpoint ofUnrouted(String method, String path, boolean wasFound) {
    Endpoint routed = routes.isEmpty() ? null : fitting(method, path, 1);
    return routed != null ? routed : ofPath(method, path, wasFound);
  }

  /** The route with the most fixed segments, if it has more than so many. It tries them all. */
  private @Nullable Endpoint fitting(String method, String path, int tooFew) {
    Route best = null;
    int bestFit = tooFew;
    for (Route route : routes.values()) {
      int fit = route.method.equals(method) ? UrlPaths.fit(path, route.pattern) : -1;
      if (fit > bestFit) {
        best = route;
        bestFit = fit;
      }
    }
    return best == null ? null : best.endpoint;
  }

  public Endpoint other() {
    return all.other();
  }

  public Endpoint withId(int id) {
    Endpoint known = byId.get(id);
    return known != null ? known : other();
  }

  public Collection<Endpoint> all() {
    return byId.values();
  }

  void clear() {
    all.clear();
    byId.clear();
    routes.clear();
  }
}
