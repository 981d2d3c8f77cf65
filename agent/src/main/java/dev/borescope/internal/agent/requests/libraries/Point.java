package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.boot.RequestProbe;

/**
 * The methods that one hook goes into.
 *
 * @param className with dots. A copy whose package was given a prefix matches too. Empty for the
 *     classes that the library {@linkplain Library#claims claims}
 * @param method a name and the start of a descriptor, such as {@code read([B}
 * @param isRequired whether a class of that name without such a method is of an unknown version
 */
public record Point(
    Library library, String className, String method, boolean isRequired, RequestProbe hook) {
  public boolean isIn(String otherClass) {
    int prefix = otherClass.length() - className.length();
    return otherClass.endsWith(className) && (prefix == 0 || otherClass.charAt(prefix - 1) == '.');
  }

  public boolean matches(MethodName other) {
    int name = other.name().length();
    return method.startsWith(other.name())
        && method.startsWith("(", name)
        && other.descriptor().regionMatches(0, method, name, method.length() - name);
  }
}
