package dev.borescope.internal.agent.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.Inspector;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.trace.NativeMethods;
import dev.borescope.internal.boot.TimeProbe;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.Match;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.TracedMethods;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.jvmti.Jvmti;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes a {@link Match} for each method that the options name, and changes no class. */
public final class DryRun {
  private final OutputStream out;
  private final List<Advice> advices = new ArrayList<>();
  private boolean failed;

  public DryRun(AgentOptions options, OutputStream out) {
    this.out = out;
    MethodSelector timed = options.timedMethods();
    if (timed != null) {
      advices.add(new Timed(timed));
    }
    TraceOptions trace = options.trace();
    if (trace != null) {
      advices.add(new Traced(trace.methods()));
    }
  }

  /** Lists the classes that are loaded. */
  public void listLoaded() {
    try (Jvmti jvmti = Environment.open("borescope")) {
      for (Advice advice : advices) {
        new Inspector(jvmti, advice).inspectLoaded();
      }
    }
  }

  /** Lists them, and each that loads for the rest of the JVM's life. A line may come twice. */
  public void listAll() {
    // The hook must not be the first to need a class.
    new Match("", new Method("", "", "", ""), "").line();
    Jvmti jvmti = Environment.open("borescope");
    for (Advice advice : advices) {
      new Inspector(jvmti, advice).watch();
    }
    listLoaded();
  }

  private void write(String recorder, MethodName name, String obstacle) {
    Method method = new Method(name.className(), name.name(), name.descriptor(), "");
    append(new Match(recorder, method, obstacle).line().getBytes(UTF_8));
  }

  private synchronized void append(byte[] line) {
    try {
      if (!failed) {
        out.write(line, 0, line.length);
      }
    } catch (IOException e) {
      failed = true;
      Messages.print("the dry run's list ends early (" + e.getMessage() + ")");
    }
  }

  private abstract class Listing implements Advice {
    private final String recorder;

    Listing(String recorder) {
      this.recorder = recorder;
    }

    /** A loader that sees one probe sees them all. */
    @Override
    public Class<?> probe() {
      return TimeProbe.class;
    }

    @Override
    public void instrumented(MethodName method, String sourceFile) {
      write(recorder, method, "");
    }

    @Override
    public void skipped(MethodName method, SkipReason reason) {
      write(recorder, method, reason.text());
    }
  }

  private final class Timed extends Listing {
    private final MethodSelector patterns;

    Timed(MethodSelector patterns) {
      super(Match.TIME);
      this.patterns = patterns;
    }

    @Override
    public boolean wantsClass(String className) {
      return patterns.reaches(className) && !Bore.isOwnClass(className);
    }

    @Override
    public boolean wantsMethod(MethodName method) {
      return patterns.matches(method.className(), method.name());
    }

    @Override
    public boolean probesCallers() {
      return !patterns.isWholeProgram();
    }
  }

  private final class Traced extends Listing {
    private final TracedMethods methods;

    Traced(TracedMethods methods) {
      super(Match.TRACE);
      this.methods = methods;
    }

    @Override
    public boolean wantsClass(String className) {
      return methods.reaches(className) && !Bore.isOwnClass(className);
    }

    @Override
    public boolean wantsMethod(MethodName method) {
      return methods.traces(method.className(), method.name());
    }

    @Override
    public void foundNative(MethodName method, boolean isStatic) {
      if (NativeMethods.canPassOn(method)) {
        instrumented(method, "");
      } else {
        skipped(method, SkipReason.TOO_MANY_ARGUMENTS);
      }
    }
  }
}
