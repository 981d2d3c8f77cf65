package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A cursor reads ahead on a thread. When its reader stops early, the thread waits for ever. */
@Answer(causes = Cause.THREADS, names = "ArchivePreview.openCursor|ArchivePreview.readAhead")
@Scenario(jdk = 25, load = @Load(path = "/preview", clients = 3, pauseMillis = 60))
public final class ArchivePreview {
  private static BlockingQueue<String> openCursor() {
    BlockingQueue<String> rows = new ArrayBlockingQueue<>(16);
    Thread reader = new Thread(Threads.checked(() -> readAhead(rows)));
    reader.setDaemon(true);
    reader.start();
    return rows;
  }

  private static void readAhead(BlockingQueue<String> rows) throws InterruptedException {
    for (int id = 0; id < Catalogue.SIZE; id++) {
      rows.put(Catalogue.describe(id));
    }
  }

  private static List<String> preview() throws InterruptedException {
    BlockingQueue<String> cursor = openCursor();
    return List.of(cursor.take(), cursor.take(), cursor.take());
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jdk("/preview", ArchivePreview::preview));
  }
}
