package dev.borescope.tests.attach;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Sends an agent a request of version 0, and prints whether anything came back. */
public final class Knock {
  private Knock() {}

  public static void main(String[] args) throws IOException {
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(args[0]))) {
      System.out.println(answers(socket) ? "answered" : "ignored");
    }
  }

  private static boolean answers(SocketChannel socket) {
    try {
      socket.write(ByteBuffer.allocate(Integer.BYTES));
      return socket.read(ByteBuffer.allocate(1)) > 0;
    } catch (IOException hungUp) {
      return false;
    }
  }
}
