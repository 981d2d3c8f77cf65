package dev.borescope.services;

import java.io.IOException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A servlet of the old API. As a program it serves itself on Tomcat 9. */
public final class JavaxServlet extends HttpServlet {
  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response) {
    response.setStatus(Work.serve(request.getRequestURI()));
  }

  @SuppressWarnings("deprecation") // Tomcat 9 has no other way.
  public static void main(String[] arguments) throws IOException, LifecycleException {
    java.util.logging.LogManager.getLogManager().reset();
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "all", JavaxServlet.class.getName());
    context.addServletMappingDecoded("/*", "all");
    tomcat.start();
    Work.announce("tomcat-javax", tomcat.getConnector().getLocalPort());
    Work.serveUntilTold();
  }
}
