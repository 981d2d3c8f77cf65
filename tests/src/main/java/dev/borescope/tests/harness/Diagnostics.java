package dev.borescope.tests.harness;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Runs what {@code jcmd} would, in this JVM. */
public final class Diagnostics {
  private Diagnostics() {}

  public static String run(String operation, String... arguments) throws JMException {
    boolean none = operation.equals("jvmtiDataDump") || operation.equals("systemTrimNativeHeap");
    return String.valueOf(
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                operation,
                none ? new Object[0] : new Object[] {arguments},
                none ? new String[0] : new String[] {String[].class.getName()}));
  }
}
