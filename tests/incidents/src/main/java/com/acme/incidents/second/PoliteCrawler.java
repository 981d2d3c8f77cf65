package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/** Crawlers keep to an agreed rate, and so spend nearly all their time waiting for a permit. */
@Answer(causes = {})
@Scenario(jdk = 21, partnerMillis = 5)
public final class PoliteCrawler {
  private final Semaphore permits = new Semaphore(0, true);

  private void refill() {
    if (permits.availablePermits() == 0) {
      permits.release();
    }
  }

  private void crawl() throws InterruptedException, IOException {
    permits.acquire();
    try (InputStream page = Peers.partner("/pages/" + Program.random(1000)).toURL().openStream()) {
      Program.use(page.readAllBytes().length + Paperwork.process());
    }
  }

  public static void main(String[] arguments) throws Exception {
    PoliteCrawler crawler = new PoliteCrawler();
    Threads.every("rate-limit", 125, crawler::refill);
    Threads.virtualLoop(8, 0, crawler::crawl);
    Program.run();
  }
}
