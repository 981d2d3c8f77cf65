package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.text.UrlPaths;
import dev.borescope.internal.agent.requests.tracking.Request;
import java.util.Collection;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The route patterns of Spring MVC and WebFlux, 5 and later, and Spring's own executor. */
final class Spring extends Library {
  private static final String WEB = "org.springframework.web.";

  private final FieldPath parsed = anyField("pathPatternsCondition.patterns");
  private final FieldPath plain = field("patternsCondition.patterns");
  private final FieldPath text = field("patternString");

  Spring(Libraries all) {
    super("Spring", all);
    Hook matched =
        new Hook() {
          @Override
          @Nullable Object enter(Object mapping, @Nullable Object info) {
            Object patterns = parsed.get(info);
            route(bestOf(patterns != null ? patterns : plain.get(info)));
            return null;
          }
        };
    on(WEB + "servlet.mvc.method.RequestMappingInfoHandlerMapping", matched, "handleMatch(");
    on(WEB + "reactive.result.method.RequestMappingInfoHandlerMapping", matched, "handleMatch(");
    // A router function joins its patterns step by step, and only the last is the whole path's.
    Hook merged =
        new Hook() {
          @Override
          void returned(Object self, @Nullable Object result) {
            Request request = tracker.threads.request();
            String pattern = text.text(result);
            if (request != null && pattern != null && UrlPaths.fit(request.path(), pattern) >= 0) {
              route(pattern);
            }
          }
        };
    onAny(WEB + "servlet.function.RequestPredicates", merged, "mergePatterns(");
    onAny(WEB + "reactive.function.server.RequestPredicates", merged, "mergePatterns(");
    onAny(
        "org.springframework.core.task.SimpleAsyncTaskExecutor",
        new TaskHooks.Submit() {
          @Override
          boolean wants(Object executor, Object task, @Nullable Request request) {
            return task instanceof FutureTask<?>;
          }
        },
        "execute(Ljava/lang/Runnable;J)");
  }

  /** The collection is asked only if it is one of the JDK's. */
  private @Nullable String bestOf(@Nullable Object patterns) {
    if (!(patterns instanceof Collection<?> sorted)
        || sorted.getClass().getClassLoader() != null
        || sorted.isEmpty()) {
      return null;
    }
    Object best = sorted instanceof TreeSet<?> tree ? tree.first() : sorted.iterator().next();
    return best instanceof String pattern ? pattern : text.text(best);
  }
}
