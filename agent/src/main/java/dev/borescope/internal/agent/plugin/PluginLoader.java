package dev.borescope.internal.agent.plugin;

import java.net.URL;
import java.net.URLClassLoader;

/** Loads one agent's jar. Besides that it sees the JDK and the public API, and nothing else. */
final class PluginLoader extends URLClassLoader {
  private static final String API_PACKAGE = "dev.borescope.jvmti.";

  static {
    registerAsParallelCapable();
  }

  PluginLoader(String name, URL jar) {
    super(name, new URL[] {jar}, getPlatformClassLoader());
  }

  /** The API comes from the library even if the jar carries a copy. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.startsWith(API_PACKAGE)
        ? PluginLoader.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }
}
