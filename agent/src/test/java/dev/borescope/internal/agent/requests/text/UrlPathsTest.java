package dev.borescope.internal.agent.requests.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlPathsTest {
  @ParameterizedTest
  @CsvSource({
    "/orders/7/lines/12?token=a/b, /orders/{id}/lines/{id}",
    "/api/v2/oauth2/s3/v1beta1/, /api/v2/oauth2/s3/v1beta1/",
    "/u/123e4567-e89b-12d3-a456-426614174000#top, /u/{id}",
    "/u/bob@example.com/item-7/deadbeefdeadbeef, /u/{id}/{id}/{id}",
    "/covers/42.png;jsessionid=ABC, /covers/{id}.png",
    "/search/two%20words, /search/{id}",
    "http://bob:pw@host:80/a?b, /a",
    "http://bob:pw@host?next=/a, /",
    "host:443, /",
    "?a=b, /",
    "/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a, /a/a/a/a/a/a/a/a/a/a/a/a/..."
  })
  void folds(String target, String name) {
    assertThat(UrlPaths.fold("", UrlPaths.pathOf(target))).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource({
    "/users/bob, /users/{name}, 2",
    "/users/me, /users/me, 3",
    "/users, /users/{name}, -1",
    "/users/bob/x, /users/{name}, -1",
    "/a/b/c, /a/**, 2"
  })
  void fits(String path, String route, int fixed) {
    assertThat(UrlPaths.fit(path, route)).isEqualTo(fixed);
  }

  @Test
  void aContextPathIsWhatComesBeforeTheRoute() {
    assertThat(UrlPaths.contextOf("/shop/users/bob", "/users/{name}")).isEqualTo("/shop");
    assertThat(UrlPaths.contextOf("/users/bob", "/users/{name}")).isEmpty();
  }

  @Test
  void anErrorPageIsNotTheRouteOfWhatFailed() {
    assertThat(UrlPaths.leadsTo("/shop/orders/7", "/orders/{id}")).isTrue();
    assertThat(UrlPaths.leadsTo("/orders/7", "/error")).isFalse();
  }
}
