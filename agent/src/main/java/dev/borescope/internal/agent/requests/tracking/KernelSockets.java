package dev.borescope.internal.agent.requests.tracking;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What only the kernel knows of sockets. Bound in {@code kernel_sockets.c}. */
final class KernelSockets {
  private static final String LISTENING = "0A";

  private KernelSockets() {}

  /** The TCP ports on which something in this network namespace listens. */
  static List<Integer> listeningPorts() {
    List<Integer> ports = new ArrayList<>();
    for (String table : List.of("/proc/self/net/tcp", "/proc/self/net/tcp6")) {
      try (BufferedReader lines = new BufferedReader(new FileReader(table, ISO_8859_1))) {
        lines.readLine();
        // The kernel lists these first, and may have a million others.
        for (String line; (line = lines.readLine()) != null; ) {
          String[] fields = line.strip().split(" ", 0);
          if (fields.length < 4 || !fields[3].equals(LISTENING)) {
            break;
          }
          ports.add(Integer.parseInt(fields[1].substring(fields[1].indexOf(':') + 1), 16));
        }
      } catch (IOException noSuchProtocol) {
        // It has no sockets then.
      }
    }
    return ports;
  }

  /** Since data last came on a TCP socket, to the kernel's tick. Zero for any other descriptor. */
  static native long millisSinceData(int descriptor);
}
