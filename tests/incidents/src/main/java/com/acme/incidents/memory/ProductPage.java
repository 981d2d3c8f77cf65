package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Each request makes a pool of two threads, and never shuts it down. */
@Answer(causes = Cause.THREADS, names = "ProductPage.assemble")
@Scenario(load = @Load(path = "/page", clients = 2, pauseMillis = 150))
public final class ProductPage {
  private static String assemble() throws InterruptedException, ExecutionException {
    ExecutorService parts = Executors.newFixedThreadPool(2);
    Future<String> title = parts.submit(() -> Catalogue.any().name());
    Future<Integer> price = parts.submit(() -> Catalogue.any().price());
    return title.get() + price.get();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jdk("/page", ProductPage::assemble));
  }
}
