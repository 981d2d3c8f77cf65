package dev.borescope.internal.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.formats.foreign.Services;
import dev.borescope.internal.formats.foreign.Sum;
import dev.borescope.internal.formats.otlp.OtlpWriter;
import dev.borescope.internal.formats.pprof.PprofWriter;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** What differs between the stores' ways of taking profiles. */
enum Protocol {
  /** OTLP over HTTP, in protobuf. */
  OTLP("/v1development/profiles") {
    @Override
    byte[] gzippedBody(Profile profile, Source source, List<Sum> sums) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream gzip = new GZIPOutputStream(bytes)) {
        OtlpWriter writer = new OtlpWriter(gzip);
        writer.add(profile, source, sums);
        writer.finish();
      }
      return bytes.toByteArray();
    }

    @Override
    Map<String, String> headers() {
      return Map.of("Content-Type", "application/x-protobuf", "Content-Encoding", "gzip");
    }

    @Override
    String query(Source source) {
      return "";
    }

    @Override
    boolean mayRetry(int status) {
      return status == 429 || status == 502 || status == 503 || status == 504;
    }
  },

  /** Pyroscope's {@code /ingest}, in pprof. */
  PYROSCOPE("/ingest") {
    @Override
    byte[] gzippedBody(Profile profile, Source source, List<Sum> sums) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      PprofWriter writer = PprofWriter.forPyroscope(bytes);
      writer.add(profile, source, sums);
      writer.finish();
      return bytes.toByteArray();
    }

    @Override
    Map<String, String> headers() {
      return Map.of("Content-Type", "application/octet-stream");
    }

    /** The name has no escapes, so what its syntax forbids is replaced. */
    @Override
    String query(Source source) {
      Map<String, String> labels = new TreeMap<>();
      source
          .labels()
          .forEach(
              (key, value) ->
                  labels.put(key.replaceAll("^\\d|^__|\\W", "_"), value.replaceAll("[,{}]", "_")));
      labels.remove("service_name");
      String name =
          labels.entrySet().stream()
              .map(label -> label.getKey() + "=" + label.getValue())
              .collect(
                  Collectors.joining(
                      ",", Services.nameOf(source).replaceAll("[^\\w./-]", "_") + "{", "}"));
      Instant start = source.start();
      return "name="
          + URLEncoder.encode(name, UTF_8)
          + "&format=pprof&spyName=borescope&from="
          + start.getEpochSecond()
          + "&until="
          + start.plusNanos(source.durationNanos() + 999_999_999).getEpochSecond();
    }

    /** It answers 408 if it could not read the body. */
    @Override
    boolean mayRetry(int status) {
      return status == 408 || status == 429 || (status >= 500 && status != 501);
    }
  };

  final String path;

  Protocol(String path) {
    this.path = path;
  }

  abstract byte[] gzippedBody(Profile profile, Source source, List<Sum> sums) throws IOException;

  abstract Map<String, String> headers();

  /** Encoded; empty for none. */
  abstract String query(Source source);

  abstract boolean mayRetry(int status);
}
