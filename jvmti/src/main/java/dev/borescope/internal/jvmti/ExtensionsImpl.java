package dev.borescope.internal.jvmti;

import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;

final class ExtensionsImpl {
  private ExtensionsImpl() {}

  static void setMode(Environment environment, EventKind kind, boolean on) {
    long env = environment.handle();
    String id = "com.sun.hotspot.events." + kind.typeName;
    for (Object listed : Calls.GetExtensionEvents(env)) {
      Object[] row = (Object[]) listed;
      if (id.equals(row[0])) {
        int index = (int) ((long[]) row[2])[0];
        Calls.SetExtensionEventCallback(env, index, kind.number, on);
        Calls.SetEventNotificationMode(env, on, index, null);
        return;
      }
    }
    throw new JvmtiException(JvmtiError.NOT_AVAILABLE, "this JVM has no extension " + id);
  }
}
