package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Spring's start-up fills a code cache that was set too small, so requests run interpreted. */
@Answer(causes = Cause.CODE_CACHE)
@Scenario(
    flags = {
      "-XX:ReservedCodeCacheSize=4m",
      "-XX:TieredStopAtLevel=1",
      "-XX:-UseCodeCacheFlushing"
    },
    load = @Load(path = "/statement", clients = 2, pauseMillis = 20))
@RestController
public class BackOffice {
  @GetMapping("/statement")
  long statement() {
    long total = 0;
    for (int page = 0; page < 20; page++) {
      total += Paperwork.process();
    }
    return total;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(BackOffice.class));
  }
}
