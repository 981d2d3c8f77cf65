package dev.borescope.jvmti;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Modules. Changes last as long as the module, and do nothing to an unnamed one. Each method works
 * in the live phase, on any thread, and needs no capability.
 */
public interface Modules {
  /** Every module, with each loader's unnamed one. */
  List<Module> all();

  /**
   * The named module that holds a package.
   *
   * @param loader null for the boot loader
   * @param packageName such as {@code java.util}
   */
  Optional<Module> named(@Nullable ClassLoader loader, String packageName);

  boolean isModifiable(Module module);

  void addReads(Module module, Module other);

  /** Makes a package's public types accessible to another module. */
  void addExports(Module module, String packageName, Module to);

  /** Opens a package to another module's reflection. */
  void addOpens(Module module, String packageName, Module to);

  void addUses(Module module, Class<?> service);

  <S> void addProvides(Module module, Class<S> service, Class<? extends S> provider);
}
