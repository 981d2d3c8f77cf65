package com.acme.incidents.executors;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Requests queue for Spring's executor, which has one thread. Each task is short. */
@Answer(
    causes = Cause.EXECUTOR,
    names = {"Thumbnails.scale|Thumbnails.thumbnail", "imaging"})
@Scenario(load = @Load(path = "/thumbnail", clients = 24, pauseMillis = 10))
@RestController
public class Thumbnails {
  private final ThreadPoolTaskExecutor imaging = new ThreadPoolTaskExecutor();

  Thumbnails() {
    imaging.setThreadNamePrefix("imaging-");
    imaging.setMaxPoolSize(32); // Never reached, since the queue has no bound.
    imaging.initialize();
  }

  @GetMapping("/thumbnail")
  CompletableFuture<String> thumbnail() {
    return imaging.submitCompletable(Thumbnails::scale);
  }

  private static String scale() throws InterruptedException {
    Thread.sleep(15);
    return Catalogue.any().name();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(Thumbnails.class));
  }
}
