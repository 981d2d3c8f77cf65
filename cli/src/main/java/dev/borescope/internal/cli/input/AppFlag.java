package dev.borescope.internal.cli.input;

import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.options.values.Packages;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code --app}, for the commands that do not have it from the option table. */
public final class AppFlag {
  @Option(
      names = "--app",
      paramLabel = "PACKAGE",
      split = ",",
      converter = PackageWord.class,
      description =
          "Take only this package, and those under it, for the application's code."
              + " May be repeated.")
  public List<String> packages = new ArrayList<>();

  /** Gives all the profiles one rule, so that the sides of a comparison agree. */
  public void applyTo(Profiles... sides) {
    List<String> unseen = new ArrayList<>(packages);
    for (Profiles side : sides) {
      side.application().choose(packages);
      unseen.removeIf(side.application()::hasFramesIn);
      for (Profiles other : sides) {
        if (!other.equals(side)) {
          side.application().addAll(other.application());
        }
      }
    }
    unseen.forEach(name -> Terminal.error("no stack has a method in --app " + name));
  }

  static final class PackageWord implements ITypeConverter<String> {
    @Override
    public String convert(String word) {
      try {
        return Packages.parse(word).get(0);
      } catch (BadInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
