package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Every checkout holds one monitor while it waits for its audit record to be stored. */
@Answer(
    causes = Cause.LOCK,
    names = {"Checkout.record", "Journal"})
@Scenario(load = @Load(path = "/checkout", clients = 12, pauseMillis = 10))
@RestController
public class Checkout {
  private final Journal journal = new Journal();

  private static final class Journal {
    long entries;
  }

  @GetMapping("/checkout")
  String checkOut() throws InterruptedException {
    return Catalogue.any().name() + record();
  }

  private long record() throws InterruptedException {
    synchronized (journal) {
      Thread.sleep(15);
      return ++journal.entries;
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(Checkout.class));
  }
}
