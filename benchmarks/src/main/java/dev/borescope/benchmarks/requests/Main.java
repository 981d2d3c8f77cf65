package dev.borescope.benchmarks.requests;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.benchmarks.Turns;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.requests.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * What {@code --requests} costs, beside the OpenTelemetry agent and JFR.
 *
 * <p>Usage: benchmarks/run requests [probes|spring|virtual|diagnose]... [RUNS]
 */
public final class Main {
  private static final List<String> OPENTELEMETRY =
      List.of(
          "-javaagent:" + Service.OPENTELEMETRY,
          "-Dotel.traces.exporter=none",
          "-Dotel.metrics.exporter=none",
          "-Dotel.logs.exporter=none",
          "-Dotel.javaagent.logging=none");
  private static final List<String> JFR =
      List.of(
          "-XX:StartFlightRecording=settings=profile,filename=out.jfr", "-Xlog:jfr+startup=off");
  private static final List<String> REQUESTS =
      List.of(Project.agent("cpu,requests,output=requests-%p.bore"));
  private static final String DIAGNOSE = "cpu,wall,alloc,native,blockers,output=diagnose-%p.bore";
  private static final int WARM_UP_TURNS = 70;
  private static final int ROUNDS_PER_RUN = 15;

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Choice choice = Choice.of(arguments, List.of("probes", "spring", "virtual", "diagnose"));
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/requests"));
    Jdk newest = Jdk.all().get(Jdk.all().size() - 1);
    for (String part : choice.parts()) {
      if (part.equals("probes")) {
        probes(newest, directory, choice.runs());
      } else {
        spring(newest, directory, part, choice.runs());
      }
    }
  }

  private static void probes(Jdk jdk, Path directory, int runs) throws IOException {
    Map<String, List<String>> agents =
        new TreeMap<>(
            Map.of("no agent", List.of(), "Borescope", REQUESTS, "OpenTelemetry", OPENTELEMETRY));
    Figures figures = new Figures();
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<String, List<String>> agent : agents.entrySet()) {
        List<String> command =
            new ArrayList<>(
                List.of(
                    jdk.tool("java"), "-Xmx256m", "-Xms256m", "-cp", Service.classPath(List.of())));
        command.addAll(agent.getValue());
        command.add("dev.borescope.services.ProbeCosts");
        Fork.run(Fork.command(directory, command))
            .out()
            .lines()
            .map(line -> line.split(" ", 0))
            .forEach(
                fields ->
                    figures.add(fields[0] + ", " + agent.getKey(), Double.parseDouble(fields[1])));
      }
    }
    figures.print("ns each on " + jdk);
  }

  private static void spring(Jdk jdk, Path directory, String part, int runs) throws Exception {
    boolean virtual = part.equals("virtual");
    Map<String, List<String>> agents = new LinkedHashMap<>();
    agents.put("no agent", List.of());
    agents.put("no agent, again", List.of());
    if (part.equals("diagnose")) {
      agents.put("diagnose, without probes", List.of(Project.agent(DIAGNOSE)));
      agents.put("diagnose", List.of(Project.agent(DIAGNOSE + ",requests,exceptions")));
    } else {
      agents.put("cpu,locks", List.of(Project.agent("cpu,locks,output=locks-%p.bore")));
      agents.put("cpu,requests", REQUESTS);
      agents.put("OpenTelemetry", OPENTELEMETRY);
    }
    agents.put("JFR", JFR);
    List<Service> services = new ArrayList<>();
    Map<String, Turns.Contender> loads = new LinkedHashMap<>();
    ExecutorService clients = Executors.newCachedThreadPool();
    try {
      for (Map.Entry<String, List<String>> agent : agents.entrySet()) {
        List<String> options = new ArrayList<>(agent.getValue());
        options.add("-Xms256m");
        Service service =
            new Service(
                jdk,
                directory,
                options,
                List.of(),
                "MvcShop",
                "--spring.threads.virtual.enabled=" + virtual,
                "--server.tomcat.max-keep-alive-requests=-1",
                "--spring.datasource.hikari.maximum-pool-size=16");
        services.add(service);
        loads.put(agent.getKey(), new Load(service, clients));
      }
      Turns.compare(
          "Spring Boot on " + jdk + (virtual ? ", virtual threads" : ""),
          loads,
          WARM_UP_TURNS,
          ROUNDS_PER_RUN * runs);
    } finally {
      services.forEach(Service::close);
      clients.shutdown();
    }
  }
}
