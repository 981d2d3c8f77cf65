package dev.borescope.internal.jvmti;

import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Modules;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class ModulesImpl implements Modules {
  private final Environment environment;

  ModulesImpl(Environment environment) {
    this.environment = environment;
  }

  @Override
  public List<Module> all() {
    return Values.list(Calls.GetAllModules(environment.handle()));
  }

  @Override
  public Optional<Module> named(@Nullable ClassLoader loader, String packageName) {
    return Optional.ofNullable(
        (Module) Calls.GetNamedModule(environment.handle(), loader, packageName.replace('.', '/')));
  }

  @Override
  public boolean isModifiable(Module module) {
    return Calls.IsModifiableModule(environment.handle(), requireNonNull(module));
  }

  @Override
  public void addReads(Module module, Module other) {
    Calls.AddModuleReads(environment.handle(), requireNonNull(module), requireNonNull(other));
  }

  @Override
  public void addExports(Module module, String packageName, Module to) {
    Calls.AddModuleExports(
        environment.handle(),
        requireNonNull(module),
        requireNonNull(packageName),
        requireNonNull(to));
  }

  @Override
  public void addOpens(Module module, String packageName, Module to) {
    Calls.AddModuleOpens(
        environment.handle(),
        requireNonNull(module),
        requireNonNull(packageName),
        requireNonNull(to));
  }

  @Override
  public void addUses(Module module, Class<?> service) {
    Calls.AddModuleUses(environment.handle(), requireNonNull(module), requireNonNull(service));
  }

  @Override
  public <S> void addProvides(Module module, Class<S> service, Class<? extends S> provider) {
    Calls.AddModuleProvides(
        environment.handle(), requireNonNull(module), service, provider.asSubclass(service));
  }
}
