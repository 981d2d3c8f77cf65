package com.acme.incidents.peers;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Payments wait on a plain socket, for a slow server in the same JVM. */
@Answer(
    causes = Cause.SLOW_PEER,
    names = {"CardTerminal.authorise", Peers.STUB})
@Scenario(launched = true)
public final class CardTerminal {
  private static int authorise(InetSocketAddress bank) throws IOException {
    try (Socket socket = new Socket(bank.getAddress(), bank.getPort())) {
      socket.getOutputStream().write(1);
      return socket.getInputStream().read();
    }
  }

  public static void main(String[] arguments) throws Exception {
    InetSocketAddress bank = Peers.stub(450);
    Threads.loop(
        "till",
        5,
        30,
        () -> {
          Catalogue.browse();
          Program.use(authorise(bank));
        });
    Program.run();
  }
}
