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

  public static Target targetOf(long pid) {
    AgentLibrary.requireSupportedPlatform();
    return Target.runningJvm(pid);
  }

  static final class Pid implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      if (!text.strip().matches("0*[1-9][0-9]{0,9}")) {
        throw new TypeConversionException(
            "'" + text + "' is not a process id; 'borescope ps' lists JVMs");
      }
      return Long.valueOf(text.strip());
    }
  }
}
