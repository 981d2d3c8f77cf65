package bookshop;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.logging.LogManager;
import org.apache.catalina.Context;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;

/** Serves a shop on loopback, and sends it the traffic that brings out one of its faults. */
public final class Bookshop {
  private static final List<String> TROUBLES = List.of("slow", "convoy", "leak", "crash");

  private Bookshop() {}

  public static void main(String[] arguments) throws Exception {
    if (!String.join(" ", arguments).matches("(" + String.join("|", TROUBLES) + ")( \\d{1,6})?")) {
      System.err.println("usage: bookshop " + String.join("|", TROUBLES) + " [SECONDS]");
      System.exit(2);
    }
    Duration length = Duration.ofSeconds(arguments.length > 1 ? Long.parseLong(arguments[1]) : 120);

    LogManager.getLogManager().reset();
    Tomcat tomcat = new Tomcat();
    Path scratch = Files.createTempDirectory("bookshop");
    tomcat.setBaseDir(scratch.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "shop", new ShopServlet(new Database())).addMapping("/*");
    tomcat.start();
    // Nothing here needs it, and a crash would leave it behind.
    ExpandWar.delete(scratch.toFile());

    String site = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort();
    System.out.println("ready at " + site + ", pid " + ProcessHandle.current().pid());
    new Visitors(site, arguments[0]).visit(length);
    System.exit(0);
  }
}
