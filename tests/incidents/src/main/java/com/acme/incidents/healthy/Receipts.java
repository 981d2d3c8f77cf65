package com.acme.incidents.healthy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** Some 100 MB of garbage a second dies young, and costs the collector next to nothing. */
@Answer(causes = {})
@Scenario(flags = {"-Xms256m", "-Xmn128m"})
public final class Receipts {
  private static void print() {
    Program.use(Catalogue.any().name().repeat(8000).getBytes(UTF_8).length + Paperwork.process());
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("printer", 2, 5, Receipts::print);
    Program.run();
  }
}
