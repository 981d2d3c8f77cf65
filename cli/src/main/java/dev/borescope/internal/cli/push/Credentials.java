package dev.borescope.internal.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.BadInputException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The headers that the environment gives, under the names that each protocol's own clients read. No
 * message may hold their values.
 */
final class Credentials {
  private static final String TENANT = "X-Scope-OrgID";
  private static final String AUTHORIZATION = "Authorization";
  private static final String OTLP_HEADERS = "OTEL_EXPORTER_OTLP_HEADERS";
  private static final String OTLP_PROFILES_HEADERS = "OTEL_EXPORTER_OTLP_PROFILES_HEADERS";
  private static final String USER = "PYROSCOPE_BASIC_AUTH_USER";
  private static final String PASSWORD = "PYROSCOPE_BASIC_AUTH_PASSWORD";
  private static final String TOKEN = "PYROSCOPE_AUTH_TOKEN";
  private static final String TENANT_ID = "PYROSCOPE_TENANT_ID";

  final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Where they come from, for a message. */
  final String variables;

  private final Set<String> secrets = new HashSet<>();
  private String user = "";

  Credentials(Protocol protocol, Map<String, String> environment) {
    // A value that was read from a file often ends in a line break.
    Function<String, String> valueOf = name -> environment.getOrDefault(name, "").strip();
    if (protocol == Protocol.OTLP) {
      variables =
          valueOf.apply(OTLP_PROFILES_HEADERS).isEmpty() ? OTLP_HEADERS : OTLP_PROFILES_HEADERS;
      addList(valueOf.apply(variables));
      return;
    }
    variables = USER + " and " + PASSWORD + ", or " + TOKEN;
    if (valueOf.apply(USER).isEmpty() != valueOf.apply(PASSWORD).isEmpty()) {
      throw new BadInputException("only one of " + USER + " and " + PASSWORD + " is set; set both");
    }
    if (!valueOf.apply(USER).isEmpty()) {
      byte[] pair = (valueOf.apply(USER) + ":" + valueOf.apply(PASSWORD)).getBytes(UTF_8);
      add(AUTHORIZATION, "Basic " + Base64.getEncoder().encodeToString(pair), USER);
    } else if (!valueOf.apply(TOKEN).isEmpty()) {
      add(AUTHORIZATION, "Bearer " + valueOf.apply(TOKEN), TOKEN);
    }
    if (!valueOf.apply(TENANT_ID).isEmpty()) {
      add(TENANT, valueOf.apply(TENANT_ID), TENANT_ID);
    }
  }

  /** Tells apart the stores behind one address. A password is left out, since it changes. */
  String account() {
    return headers.getOrDefault(TENANT, "") + "\n" + user;
  }

  boolean hasSecrets() {
    return !secrets.isEmpty();
  }

  /** A server may repeat what it was sent. The longest go first, since one may hold another. */
  String hiddenIn(String text) {
    for (String secret :
        secrets.stream().sorted(Comparator.comparingInt(it -> -it.length())).toList()) {
      text = text.replace(secret, "***").replace(URLEncoder.encode(secret, UTF_8), "***");
    }
    return text;
  }

  /** Pairs with commas between them, whose values have percent escapes. */
  private void addList(String list) {
    for (String pair : list.split(",", -1)) {
      if (pair.isBlank()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      if (sides.length < 2) {
        throw malformed(variables);
      }
      try {
        add(
            sides[0].strip(),
            URLDecoder.decode(sides[1].replace("+", "%2B"), UTF_8).strip(),
            variables);
      } catch (IllegalArgumentException e) {
        throw malformed(variables);
      }
    }
  }

  private void add(String name, String value, String variable) {
    try {
      HttpRequest.newBuilder().header(name, value);
      headers.put(name, value);
      if (!name.equalsIgnoreCase(TENANT) && !value.isEmpty()) {
        String last = value.substring(value.lastIndexOf(' ') + 1);
        secrets.addAll(List.of(value, last));
        if (name.equalsIgnoreCase(AUTHORIZATION)
            && value.toLowerCase(Locale.ROOT).startsWith("basic ")) {
          String[] pair = new String(Base64.getDecoder().decode(last), UTF_8).split(":", 2);
          user = pair[0];
          secrets.add(pair[pair.length - 1]);
          secrets.remove("");
        }
      }
    } catch (IllegalArgumentException e) {
      // Its message has the value.
      throw malformed(variable);
    }
  }

  private static BadInputException malformed(String variable) {
    return new BadInputException(
        variable
            + " does not make a valid HTTP header; "
            + (variable.startsWith("OTEL")
                ? "give NAME=VALUE,... as in Authorization=Bearer%20TOKEN"
                : "give plain text on one line"));
  }
}
