package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** Five thousand virtual threads sleep, and each now and then does a little work. */
@Answer(causes = {})
@Scenario(jdk = 21)
public final class ChatRooms {
  public static void main(String[] arguments) throws Exception {
    Threads.virtualLoop(5000, 2000, Catalogue::browse);
    Program.run();
  }
}
