package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.lang.management.ManagementFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A health check collects through the memory bean, to report an exact figure. */
@Answer(causes = Cause.EXPLICIT_GC, names = "HealthProbe.usedHeap")
@Scenario(load = @Load(path = "/health", clients = 1, pauseMillis = 300), browsers = 8)
@RestController
public class HealthProbe {
  @GetMapping("/health")
  long usedHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(HealthProbe.class));
  }
}
