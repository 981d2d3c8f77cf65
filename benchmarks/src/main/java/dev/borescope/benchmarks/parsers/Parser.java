package dev.borescope.benchmarks.parsers;

import dev.borescope.internal.formats.CrashLog;
import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.collapsed.CollapsedWriter;
import dev.borescope.internal.formats.hprof.ProfileExport;
import dev.borescope.internal.formats.jfr.write.JfrWriter;
import dev.borescope.internal.formats.jstack.DumpFiles;
import dev.borescope.internal.formats.pprof.PprofWriter;
import dev.borescope.internal.formats.trace.BoxHistory;
import dev.borescope.internal.formats.trace.CatalogueFiles;
import dev.borescope.internal.formats.trace.TrcHistory;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.options.AgentArguments;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.internal.report.threads.DumpSeries;
import dev.borescope.internal.report.threads.ThreadAnalysis;
import dev.borescope.internal.report.threads.ThreadsText;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What is measured: how to make an input at a scale, and how the commands read it. */
enum Parser {
  BORE,
  HPROF_TEXT,
  HPROF_BINARY,
  PPROF,
  COLLAPSED,
  JFR,
  BLACK_BOX,
  TRC,
  CATALOGUE,
  OPTIONS,
  JSTACK,
  JCMD_PLAIN,
  JCMD_JSON,
  JAVACORE,
  GC_UNIFIED,
  GC_LEGACY,
  CRASH_LOG;

  static Parser of(String id) {
    return valueOf(id.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  void write(Path file, int scale) throws IOException {
    switch (this) {
      case BLACK_BOX -> TraceInputs.recordBox(file, scale);
      case TRC -> TraceInputs.writeTrc(file, scale);
      case CATALOGUE -> Files.writeString(file, TraceInputs.catalogue(scale));
      case OPTIONS -> Files.writeString(file, TraceInputs.options(scale));
      case JSTACK, JCMD_PLAIN, JCMD_JSON, JAVACORE, GC_UNIFIED, GC_LEGACY, CRASH_LOG -> {
        try (Writer out = Files.newBufferedWriter(file)) {
          writeText(new TextInputs(scale, out));
        }
      }
      default -> {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
          writeProfile(new ProfileInputs(scale), out);
        }
      }
    }
  }

  private void writeText(TextInputs inputs) throws IOException {
    switch (this) {
      case JSTACK -> inputs.jstack();
      case JCMD_PLAIN -> inputs.plain();
      case JCMD_JSON -> inputs.json();
      case JAVACORE -> inputs.javacore();
      case GC_UNIFIED -> inputs.unifiedGcLog();
      case GC_LEGACY -> inputs.legacyGcLog();
      default -> inputs.crashLog();
    }
  }

  private void writeProfile(ProfileInputs inputs, OutputStream out) throws IOException {
    switch (this) {
      case HPROF_TEXT -> ProfileExport.write(inputs.profiles().of(Kind.CPU), out);
      case HPROF_BINARY -> inputs.writeBinaryHprof(out);
      case PPROF -> inputs.export(new PprofWriter(out));
      case COLLAPSED -> CollapsedWriter.write(inputs.profiles().of(Kind.CPU), out);
      case JFR -> inputs.export(new JfrWriter(out));
      default -> inputs.writeRecording(out);
    }
  }

  void read(Path file) throws IOException {
    switch (this) {
      case BLACK_BOX ->
          BoxHistory.feed(
              Objects.requireNonNull(BoxReader.read(file)), "box", new History(0, new Profiles()));
      case TRC -> TrcHistory.feed(file, new History(0, new Profiles()));
      case CATALOGUE -> CatalogueFiles.read(List.of(file));
      case OPTIONS ->
          TraceOptions.parse(String.join(",", AgentArguments.split(Files.readString(file))));
      case JSTACK, JCMD_PLAIN, JCMD_JSON, JAVACORE -> {
        DumpFiles dumps = new DumpFiles();
        try (Reader in = Files.newBufferedReader(file)) {
          dumps.read("input", in);
        }
        ThreadsText.of(new ThreadAnalysis(DumpSeries.of(dumps.found()).get(0), List.of()), false);
      }
      case CRASH_LOG -> CrashLog.read(file);
      default -> ProfileFiles.readInto(new Profiles(), file);
    }
  }
}
