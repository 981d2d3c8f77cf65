package dev.borescope.internal.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.otlp.OtlpAnswer;
import dev.borescope.internal.model.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;

/** Posts batches to one destination, and tries again where its protocol allows. */
final class Sender {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
  private static final int MAX_ANSWER_BYTES = 4 << 20;
  private static final int MAX_MESSAGE_LENGTH = 300;
  private static final int MAX_REDIRECTS = 5;

  /** It follows no redirect by itself, since it would take the headers along. */
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .connectTimeout(CONNECT_TIMEOUT)
          .build();

  private final Destination destination;
  private final Credentials credentials;
  private final Duration patience;
  private final Stop stop;

  enum Outcome {
    ACCEPTED,
    /** The store kept some of it, so it must not be sent again. */
    PARTLY_ACCEPTED,
    REFUSED,
    /** The user asked to stop before the store took it. */
    STOPPED
  }

  /**
   * @param message the store's, or empty
   */
  record Result(Outcome outcome, String message) {}

  private record Answer(HttpResponse<?> response, ByteBuffer body) {
    int status() {
      return response.statusCode();
    }

    String header(String name) {
      return response.headers().firstValue(name).orElse("");
    }
  }

  /**
   * @param patience for how long to try one batch again
   */
  Sender(Destination destination, Credentials credentials, Duration patience, Stop stop) {
    this.destination = destination;
    this.credentials = credentials;
    this.patience = patience;
    this.stop = stop;
  }

  /**
   * Throws {@link BadInputException} if no other batch would fare better.
   *
   * @param onItsWay hears true as the body begins to leave, and false once the store is known not
   *     to have taken it
   */
  Result send(Batch batch, Consumer<Boolean> onItsWay) throws InterruptedException {
    long start = System.nanoTime();
    String lastTrouble = "";
    for (Duration backoff = FIRST_PAUSE;
        ;
        backoff = least(backoff.multipliedBy(2), LONGEST_PAUSE)) {
      // The jitter keeps a fleet's hosts from all coming back at once.
      Duration pause =
          Duration.ofMillis(
              Math.round(backoff.toMillis() * ThreadLocalRandom.current().nextDouble(0.5, 1)));
      String trouble;
      try {
        Answer answer = post(batch, onItsWay);
        if (answer.status() / 100 == 2 && !answer.header("Content-Type").contains("text/html")) {
          return accepted(answer);
        }
        onItsWay.accept(false);
        if (!destination.protocol().mayRetry(answer.status())) {
          return refused(answer);
        }
        trouble = "answered " + describe(answer);
        Duration asked = retryAfter(answer);
        pause = asked.isNegative() || asked.isZero() ? pause : least(asked, LONGEST_RETRY_AFTER);
      } catch (IOException e) {
        onItsWay.accept(false);
        trouble = troubleOf(e);
      }
      if (pause.plusNanos(System.nanoTime() - start).compareTo(patience) > 0) {
        throw new BadInputException(
            destination + " " + trouble + "; run this again later, or give a longer --retry-for");
      }
      if (!trouble.equals(lastTrouble)) {
        Terminal.error(destination + " " + trouble + "; trying again");
        lastTrouble = trouble;
      }
      if (!stop.sleep(pause)) {
        return new Result(Outcome.STOPPED, "");
      }
    }
  }

  private Answer post(Batch batch, Consumer<Boolean> onItsWay)
      throws IOException, InterruptedException {
    URI uri = destination.with(batch.query);
    for (int redirects = 0; ; redirects++) {
      Answer answer = postTo(uri, batch, onItsWay);
      if (answer.status() / 100 != 3) {
        return answer;
      }
      onItsWay.accept(false);
      URI next;
      try {
        next = uri.resolve(new URI(answer.header("Location")));
      } catch (URISyntaxException e) {
        throw new BadInputException(destination + " redirects to a malformed address; check --to");
      }
      // The other codes would turn the request into one without a body.
      boolean keepsBody = answer.status() == 307 || answer.status() == 308;
      if (!keepsBody || !destination.isOriginOf(next) || redirects == MAX_REDIRECTS) {
        throw new BadInputException(
            destination
                + " redirects to "
                + printable(Destination.textOf(next))
                + " ("
                + answer.status()
                + "), which is not followed; if that is your store, give it to --to");
      }
      // Pyroscope's labels are in the query.
      uri =
          next.getRawQuery() != null || uri.getRawQuery() == null
              ? next
              : URI.create(Destination.textOf(next) + "?" + uri.getRawQuery());
    }
  }

  private Answer postTo(URI uri, Batch batch, Consumer<Boolean> onItsWay)
      throws IOException, InterruptedException {
    // The client asks for the body only once it has connected.
    HttpRequest.BodyPublisher body =
        HttpRequest.BodyPublishers.ofInputStream(
            () -> {
              onItsWay.accept(true);
              return new ByteArrayInputStream(batch.gzippedBody);
            });
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .timeout(ANSWER_TIMEOUT)
            .header("User-Agent", "borescope")
            .POST(HttpRequest.BodyPublishers.fromPublisher(body, batch.gzippedBody.length));
    credentials.headers.forEach(request::setHeader);
    destination.protocol().headers().forEach(request::setHeader);
    HttpResponse<InputStream> response =
        client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    // The client's timeout ends with the headers. The status holds even if the rest never comes.
    try (InputStream in = response.body()) {
      FutureTask<byte[]> reading = new FutureTask<>(() -> in.readNBytes(MAX_ANSWER_BYTES));
      Thread reader = new Thread(reading, "answer");
      reader.setDaemon(true);
      reader.start();
      return new Answer(
          response, ByteBuffer.wrap(reading.get(CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)));
    } catch (ExecutionException | TimeoutException | IOException e) {
      return new Answer(response, ByteBuffer.allocate(0));
    }
  }

  private Result accepted(Answer answer) {
    OtlpAnswer said = new OtlpAnswer(0, "");
    try {
      if (answer.header("Content-Type").contains("protobuf")) {
        said = OtlpAnswer.ofSuccess(answer.body().array());
      }
    } catch (IOException e) {
      said = new OtlpAnswer(0, "its answer cannot be read");
    }
    return new Result(
        said.rejected() > 0 ? Outcome.PARTLY_ACCEPTED : Outcome.ACCEPTED,
        printable(said.message()));
  }

  private Result refused(Answer answer) {
    int status = answer.status();
    if (status == 401 || status == 403 || status == 407) {
      throw new BadInputException(
          destination
              + " answered "
              + status
              + ", and so wants other credentials; set "
              + credentials.variables);
    }
    if (status / 100 == 2 || status == 404 || status == 405 || status == 415 || status == 501) {
      throw new BadInputException(
          destination
              + " answered "
              + (status / 100 == 2 ? "with a web page" : status)
              + ", and so takes no profiles there; check --to and --protocol"
              + (destination.protocol() == Protocol.OTLP
                  ? ", and that the store has profiles turned on"
                  : ""));
    }
    return new Result(Outcome.REFUSED, describe(answer));
  }

  private String describe(Answer answer) {
    String type = answer.header("Content-Type");
    String text;
    try {
      text =
          type.contains("protobuf")
              ? OtlpAnswer.messageOfFailure(answer.body().array())
              : type.contains("html") ? "" : new String(answer.body().array(), UTF_8);
    } catch (IOException e) {
      text = "";
    }
    return answer.status() + (text.isBlank() ? "" : " (" + printable(text) + ")");
  }

  private String troubleOf(IOException e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        throw new BadInputException(
            destination
                + " has a certificate that Java does not trust ("
                + printable(String.valueOf(cause.getMessage()))
                + "); name a trust store with -Djavax.net.ssl.trustStore in JAVA_TOOL_OPTIONS");
      } else if (cause instanceof UnresolvedAddressException) {
        return "has a host name that is unknown";
      }
    }
    return e instanceof ConnectException
        ? "takes no connection"
        : (e instanceof SSLException ? "failed in TLS (" : "gave no answer (")
            + printable(String.valueOf(e.getMessage()))
            + ")";
  }

  /** Zero if there is none. */
  private static Duration retryAfter(Answer answer) {
    String text = answer.header("Retry-After").strip();
    try {
      return text.matches("\\d{1,12}")
          ? Duration.ofSeconds(Long.parseLong(text))
          : Duration.between(
              Instant.now(),
              ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }

  /** Secrets go before the text is cut, which could leave half of one. */
  private String printable(String foreign) {
    String text = credentials.hiddenIn(foreign).strip();
    String query = destination.uri().getRawQuery();
    text = query == null || query.isEmpty() ? text : text.replace(query, "***");
    return text.length() > MAX_MESSAGE_LENGTH
        ? text.substring(0, MAX_MESSAGE_LENGTH) + "..."
        : text;
  }

  private static Duration least(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }
}
