package dev.borescope.tests.time;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Loads and links, and so verifies, every class of {@code java.base} or of some jars on the class
 * path. It prints each failure, and then the number that linked.
 */
public final class LinkAll {
  private LinkAll() {}

  public static void main(String[] arguments) throws IOException {
    int linked = 0;
    for (String argument : arguments) {
      ModuleFinder finder =
          argument.equals("java.base")
              ? ModuleFinder.ofSystem()
              : ModuleFinder.of(Path.of(argument));
      ModuleReference module = finder.find(argument).orElse(finder.findAll().iterator().next());
      for (String name : classNames(module)) {
        linked += links(name) ? 1 : 0;
      }
    }
    System.out.println(linked);
  }

  private static List<String> classNames(ModuleReference module) throws IOException {
    try (ModuleReader reader = module.open();
        Stream<String> files = reader.list()) {
      return files
          .filter(name -> name.endsWith(".class") && !name.contains("-"))
          .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.'))
          .toList();
    }
  }

  private static boolean links(String name) {
    try {
      // Reflection on its members links a class without initialising it.
      Class<?> type = Class.forName(name, false, LinkAll.class.getClassLoader());
      var unused = type.getDeclaredConstructors();
      return true;
    } catch (ClassNotFoundException | NoClassDefFoundError needsAnotherJar) {
      return false;
    } catch (LinkageError e) {
      System.out.println(name + ": " + e);
      return false;
    }
  }
}
