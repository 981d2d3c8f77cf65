package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import com.acme.incidents.support.Threads;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Rules that are seldom used fill the code cache early, so innocent requests run interpreted. */
@Answer(causes = Cause.CODE_CACHE)
@Scenario(
    flags = {
      "-XX:ReservedCodeCacheSize=10m",
      "-XX:TieredStopAtLevel=1",
      "-Xbatch",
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
    // A cache that fills while Spring is still linking classes can fail it with an error.
    int port = Spring.mvc(BackOffice.class);
    Threads.every("rules", 60_000, TenantRules.load(6000)::run);
    Program.serve(port);
  }
}
