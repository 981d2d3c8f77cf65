package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Consumers keep up with a paced producer, and spend their time waiting on empty queues. */
@Answer(causes = {})
public final class OrderPipeline {
  public static void main(String[] arguments) throws Exception {
    BlockingQueue<Catalogue.Product> orders = new ArrayBlockingQueue<>(100);
    BlockingQueue<String> labels = new ArrayBlockingQueue<>(100);
    Threads.loop("intake", 1, 5, () -> orders.put(Catalogue.any()));
    Threads.loop("packer", 4, 0, () -> labels.put(orders.take().name() + Paperwork.process()));
    Threads.loop("dispatch", 2, 0, () -> Program.use(labels.take()));
    Program.run();
  }
}
