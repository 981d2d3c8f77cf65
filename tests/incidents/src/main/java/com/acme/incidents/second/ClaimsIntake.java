package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Requests log through one handler, which flushes each record to a volume under its monitor. */
@Answer(
    causes = Cause.LOCK,
    names = "ClaimsIntake.submit|FlushingHandler.publish|NetworkVolume.flush")
@Scenario(load = @Load(path = "/claims/#", clients = 20, pauseMillis = 20))
@RestController
public class ClaimsIntake {
  private final Logger trail = Logger.getAnonymousLogger();

  ClaimsIntake() {
    trail.setUseParentHandlers(false);
    trail.setLevel(Level.INFO);
    trail.addHandler(new FlushingHandler());
  }

  @GetMapping("/claims/{id}")
  String submit(@PathVariable("id") int id) {
    trail.log(Level.INFO, "received claim {0}", id);
    long assessed = Paperwork.process();
    trail.log(Level.INFO, "assessed claim {0}", id);
    return Long.toString(assessed);
  }

  private static final class FlushingHandler extends StreamHandler {
    FlushingHandler() {
      super(new NetworkVolume(), new SimpleFormatter());
    }

    @Override
    public synchronized void publish(LogRecord record) {
      super.publish(record);
      flush();
    }
  }

  private static final class NetworkVolume extends ByteArrayOutputStream {
    @Override
    public void flush() {
      LockSupport.parkNanos(6_000_000);
      reset();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(ClaimsIntake.class));
  }
}
