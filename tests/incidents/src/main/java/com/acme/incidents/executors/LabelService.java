package com.acme.incidents.executors;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServerRequest;

/** Vert.x rightly moves blocking work off its event loop, but to a pool of two. */
@Answer(
    causes = Cause.EXECUTOR,
    names = {"LabelService.render|LabelService.handle", "label-worker"})
@Scenario(load = @Load(path = "/label", clients = 30, pauseMillis = 10))
public final class LabelService {
  private static final Vertx VERTX = Vertx.vertx();
  private static final WorkerExecutor WORKERS = VERTX.createSharedWorkerExecutor("label-worker", 2);

  private static void handle(HttpServerRequest request) {
    WORKERS
        .executeBlocking(LabelService::render, false)
        .onSuccess(label -> request.response().end(label));
  }

  private static String render() throws InterruptedException {
    Thread.sleep(20);
    return Catalogue.any().name();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.vertx(VERTX, "/label", LabelService::handle));
  }
}
