package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Catalogue.Product;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.LongAdder;

/**
 * A feed is published at an agreed 500 items a second. Small queues hold the earlier stages to that
 * rate, so they are nearly always blocked, and no request waits for any of it.
 */
@Answer(causes = {})
@Scenario(
    launched = true,
    flags = "-XX:+UseSerialGC",
    load = @Load(path = "/progress", clients = 1, pauseMillis = 200))
public final class MerchantFeed {
  private static final int ITEMS_PER_TICK = 50;

  private final BlockingQueue<Product> read = new ArrayBlockingQueue<>(256);
  private final BlockingQueue<String> rendered = new ArrayBlockingQueue<>(256);
  private final LongAdder published = new LongAdder();

  private void read() throws InterruptedException {
    for (Product product : Catalogue.all()) {
      read.put(product);
    }
  }

  private void render() throws InterruptedException {
    Product product = read.take();
    rendered.put(
        "<item id='%d' check='%d'>%s</item>"
            .formatted(product.id(), Paperwork.process(), product.name()));
  }

  private void publish() {
    List<String> items = new ArrayList<>();
    published.add(rendered.drainTo(items, ITEMS_PER_TICK));
    Program.use(String.join("\n", items));
  }

  public static void main(String[] arguments) throws Exception {
    MerchantFeed feed = new MerchantFeed();
    Threads.loop("feed-reader", 1, 0, feed::read);
    Threads.loop("feed-renderer", 3, 0, feed::render);
    Threads.every("feed-publisher", 100, feed::publish);
    Program.serve(Servers.jdk("/progress", feed.published::sum));
  }
}
