package dev.borescope.internal.cli.attach;

import dev.borescope.internal.cli.launch.AgentLibrary;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The running JVM that a command works on. */
public final class PidParameter {
  @Parameters(
      index = "0",
      paramLabel = "PID",
      converter = Pid.class,
      description = "The JVM's process id, as 'borescope ps' shows it.")
  long pid;

  public Target target() {
    return targetOf(pid);
  }

  /** Whether a word has the form of a process id. */
  public static boolean isPid(String word) {
    return word.strip().matches("0*[1-9][0-9]{0,9}");
  }

  public static Target targetOf(long pid) {
    AgentLibrary.requireSupportedPlatform();
    return Target.runningJvm(pid);
  }

  static final class Pid implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      if (!isPid(text)) {
        throw new TypeConversionException(
            "'" + text + "' is not a process id; 'borescope ps' lists JVMs");
      }
      return Long.valueOf(text.strip());
    }
  }
}
