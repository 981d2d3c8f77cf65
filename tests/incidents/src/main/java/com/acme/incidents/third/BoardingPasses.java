package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import com.acme.incidents.support.Threads;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * WebFlux rightly moves a short blocking call off its event loops, to a scheduler of two threads.
 */
@Answer(
    causes = Cause.EXECUTOR,
    names = {"BoardingPasses.sign|BoardingPasses.issue", "pass-signer"})
@Scenario(jdk = 21, load = @Load(path = "/pass/#", clients = 40, pauseMillis = 10))
@RestController
public class BoardingPasses {
  private static final int SIGNING_DEVICE_MILLIS = 20;

  private final Scheduler signers = Schedulers.fromExecutorService(Threads.pool("pass-signer", 2));

  @GetMapping("/pass/{id}")
  Mono<String> issue(@PathVariable("id") int id) {
    return Mono.fromCallable(() -> sign("seat " + id % 180)).subscribeOn(signers);
  }

  private static String sign(String pass) throws InterruptedException {
    Thread.sleep(SIGNING_DEVICE_MILLIS);
    return pass + " " + Long.toHexString(Paperwork.process());
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.webFlux(BoardingPasses.class));
  }
}
