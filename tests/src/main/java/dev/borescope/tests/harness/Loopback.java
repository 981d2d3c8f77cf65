package dev.borescope.tests.harness;

import java.util.ArrayList;
import java.util.List;

/**
 * Some of a cluster's servers listen on every address, whatever they are told. In a network
 * namespace of their own, loopback is all there is. The cluster's processes end with its first.
 */
public final class Loopback {
  private static final List<String> UNSHARE =
      List.of(
          "unshare",
          "--map-root-user",
          "--net",
          "--uts",
          "--pid",
          "--kill-child",
          "--mount-proc",
          "sh",
          "-ec",
          "ip link set lo up; hostname localhost; \"$@\"",
          "sh");

  private Loopback() {}

  /** The same command, in such a namespace. */
  public static List<String> around(String... command) {
    List<String> wrapped = new ArrayList<>(UNSHARE);
    wrapped.addAll(List.of(command));
    return wrapped;
  }
}
