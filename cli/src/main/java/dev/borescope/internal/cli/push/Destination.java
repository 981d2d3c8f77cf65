package dev.borescope.internal.cli.push;

import dev.borescope.internal.model.BadInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where profiles go. Its text has no query, which may hold a token. */
record Destination(URI uri, Protocol protocol) {
  /** No message repeats what was typed, which may hold a password. */
  static Destination parse(String typed, @Nullable Protocol named) {
    URI given;
    try {
      given = new URI(typed.strip());
    } catch (URISyntaxException e) {
      throw notAnAddress();
    }
    if (Objects.requireNonNullElse(given.getRawAuthority(), "").contains("@")) {
      throw new BadInputException(
          "--to has a user or password, which ps would show; put them in the environment, as 'borescope push --help' says");
    }
    String scheme = Objects.requireNonNullElse(given.getScheme(), "").toLowerCase(Locale.ROOT);
    if (!scheme.matches("https?") || given.getHost() == null || given.getPort() > 65_535) {
      throw notAnAddress();
    }
    String path = given.getRawPath().replaceFirst("/+$", "");
    boolean isIngest = path.endsWith(Protocol.PYROSCOPE.path);
    Protocol protocol = named != null ? named : isIngest ? Protocol.PYROSCOPE : Protocol.OTLP;
    return new Destination(
        URI.create(
            scheme
                + "://"
                + given.getRawAuthority().toLowerCase(Locale.ROOT)
                + path
                + (isIngest || path.endsWith("/profiles") ? "" : protocol.path)
                + (given.getRawQuery() == null ? "" : "?" + given.getRawQuery())),
        protocol);
  }

  URI with(String query) {
    return query.isEmpty()
        ? uri
        : URI.create(uri + (uri.getRawQuery() == null ? "?" : "&") + query);
  }

  /** Whether another address has this scheme, host and port. */
  boolean isOriginOf(URI other) {
    return uri.getScheme().equalsIgnoreCase(other.getScheme())
        && uri.getHost().equalsIgnoreCase(other.getHost())
        && portOf(uri) == portOf(other);
  }

  boolean crossesNetworkUnencrypted() {
    return uri.getScheme().equals("http")
        && !uri.getHost().matches("localhost|127\\.[\\d.]+|\\[::1]");
  }

  static String textOf(URI address) {
    return address.getScheme()
        + "://"
        + address.getHost()
        + (address.getPort() < 0 ? "" : ":" + address.getPort())
        + Objects.requireNonNullElse(address.getRawPath(), "");
  }

  @Override
  public String toString() {
    return textOf(uri);
  }

  private static int portOf(URI address) {
    return address.getPort() >= 0
        ? address.getPort()
        : "https".equalsIgnoreCase(address.getScheme()) ? 443 : 80;
  }

  private static BadInputException notAnAddress() {
    return new BadInputException(
        "--to is not an http or https address; give one such as http://HOST:4318");
  }
}
