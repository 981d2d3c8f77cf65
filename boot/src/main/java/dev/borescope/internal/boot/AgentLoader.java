package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * Loads Borescope's classes out of the native library, apart from the application's. The library
 * defines this one class in the boot loader and binds its native methods.
 */
final class AgentLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  // What placeOf returns, beside 2 for this loader.
  private static final int IN_JDK = 0;
  private static final int IN_BOOT_LOADER = 1;

  /** How a copy of the library that is loaded later finds the agent. */
  static volatile @Nullable AgentLoader instance;

  @SuppressWarnings("StaticAssignmentInConstructor") // A JVM has only one.
  AgentLoader() {
    super("borescope", null);
    instance = this;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // This runs in the interpreter for every class that the agent names, so C reads the names.
    int place = placeOf(name);
    if (place == IN_JDK) {
      return Class.forName(name, false, null);
    }
    if (place == IN_BOOT_LOADER) {
      return loadInBootLoader(name);
    }

    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded == null) {
        loaded = define(this, name);
      }
      if (loaded == null) {
        throw new ClassNotFoundException(name);
      }
      return loaded;
    }
  }

  /** Probes belong in the boot loader, where the application's classes can see them. */
  private Class<?> loadInBootLoader(String name) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      try {
        return super.loadClass(name, false);
      } catch (ClassNotFoundException notDefinedYet) {
        Class<?> defined = define(null, name);
        if (defined == null) {
          throw notDefinedYet;
        }
        return defined;
      }
    }
  }

  /**
   * Another agent's transformer runs inside a definition. It can set off one of our listeners,
   * which may need the same class, and so defines it first.
   */
  private @Nullable Class<?> define(@Nullable ClassLoader loader, String name) {
    try {
      return defineEmbedded(loader, name);
    } catch (LinkageError perhapsDuplicate) {
      try {
        Class<?> defined = loader == null ? super.loadClass(name, false) : findLoadedClass(name);
        if (defined != null) {
          return defined;
        }
      } catch (ClassNotFoundException e) {
        // The error had another cause.
      }
      throw perhapsDuplicate;
    }
  }

  /** Defines a class and binds its natives. With no protection domain, it has every permission. */
  private static native @Nullable Class<?> defineEmbedded(
      @Nullable ClassLoader loader, String name);

  private static native int placeOf(String name);
}
