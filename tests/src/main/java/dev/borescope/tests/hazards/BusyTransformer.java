package dev.borescope.tests.hazards;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** A Java agent that changes nothing, but allocates enough over each class to be sampled. */
public final class BusyTransformer implements ClassFileTransformer {
  static volatile byte[] litter = {};

  public static void premain(String options, Instrumentation instrumentation) {
    instrumentation.addTransformer(new BusyTransformer());
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    for (int array = 0; array < 8; array++) {
      litter = new byte[400_000];
    }
    return null;
  }
}
