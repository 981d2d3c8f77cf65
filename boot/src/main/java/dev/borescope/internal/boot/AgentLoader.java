package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * Loads Borescope's classes out of the native library, apart from the application's. The library
 * defines this one class in the boot loader and binds its native method.
 */
final class AgentLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** How a copy of the library that is loaded later finds the agent. */
  static volatile @Nullable AgentLoader instance;

  @SuppressWarnings("StaticAssignmentInConstructor") // A JVM has only one.
  AgentLoader() {
    super("borescope", null);
    instance = this;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("dev.borescope.") || name.startsWith("dev.borescope.internal.boot.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded == null) {
        loaded = defineEmbedded(name.replace('.', '/'));
      }
      if (loaded == null) {
        throw new ClassNotFoundException(name);
      }
      return loaded;
    }
  }

  /** Defines a class and binds its natives. With no protection domain, it has every permission. */
  private native @Nullable Class<?> defineEmbedded(String internalName);
}
