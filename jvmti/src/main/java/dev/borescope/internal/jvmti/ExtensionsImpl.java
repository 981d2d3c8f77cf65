package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Extensions;
import dev.borescope.jvmti.Extensions.Extension;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import java.util.List;
import java.util.Optional;

/** Finds each extension by its name, since its index or address differs between JDKs. */
final class ExtensionsImpl implements Extensions {
  private final Environment environment;

  ExtensionsImpl(Environment environment) {
    this.environment = environment;
  }

  static void setMode(Environment environment, EventKind kind, boolean on) {
    long env = environment.handle();
    int index = (int) find(Calls.GetExtensionEvents(env), "events." + kind.typeName);
    Calls.SetExtensionEventCallback(env, index, kind.number, on);
    Calls.SetEventNotificationMode(env, on, index, null);
  }

  private static long find(Object[] rows, String name) {
    String id = "com.sun.hotspot." + name;
    for (Object listed : rows) {
      Object[] row = (Object[]) listed;
      if (id.equals(row[0])) {
        return ((long[]) row[2])[0];
      }
    }
    throw new JvmtiException(JvmtiError.NOT_AVAILABLE, "this JVM has no extension " + id);
  }

  private long function(String name) {
    return find(Calls.GetExtensionFunctions(environment.handle()), "functions." + name);
  }

  private static List<Extension> describe(Object[] rows) {
    for (int index = 0; index < rows.length; index++) {
      Object[] row = (Object[]) rows[index];
      rows[index] = new Extension((String) row[0], (String) row[1], Values.list(row[3]));
    }
    return Values.list(rows);
  }

  @Override
  public List<Extension> functions() {
    return describe(Calls.GetExtensionFunctions(environment.handle()));
  }

  @Override
  public List<Extension> events() {
    return describe(Calls.GetExtensionEvents(environment.handle()));
  }

  @Override
  public boolean isClassUnloadingEnabled() {
    return Calls.callFlagExtension(environment.handle(), function("IsClassUnloadingEnabled"));
  }

  @Override
  public Optional<Thread> virtualThreadOn(Thread carrier) {
    return relatedThread("GetVirtualThread", carrier);
  }

  @Override
  public Optional<Thread> carrierOf(Thread virtualThread) {
    return relatedThread("GetCarrierThread", virtualThread);
  }

  private Optional<Thread> relatedThread(String name, Thread thread) {
    long env = environment.handle(SUPPORT_VIRTUAL_THREADS);
    return Optional.ofNullable(
        (Thread) Calls.callThreadExtension(env, function(name), requireNonNull(thread)));
  }
}
