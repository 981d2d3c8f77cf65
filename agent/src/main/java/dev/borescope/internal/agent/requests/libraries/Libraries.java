package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.jvmti.Jvmti;
import java.util.ArrayList;
import java.util.List;

/** Every library that has hooks. */
public final class Libraries {
  final Tracker tracker;
  final Jvmti jvmti;

  public final List<Library> all;

  /** A point's place here is its probe's number, so the order must not depend on the recording. */
  public final List<Point> points = new ArrayList<>();

  public Libraries(Tracker tracker, Jvmti jvmti) {
    this.tracker = tracker;
    this.jvmti = jvmti;
    all =
        List.of(
            new Tomcat(this),
            new Jetty(this),
            new Netty(this),
            new NettyClients(this),
            new Grpc(this),
            new JdkHttpServer(this),
            new Spring(this),
            new Reactor(this),
            new ThreadPools(this),
            new ForkJoin(this),
            new Futures(this),
            new Jdbc(this),
            new Sockets(this),
            new FileIo(this),
            new JdkHttpClient(this),
            new OpenTelemetry(this));
    for (Library library : all) {
      points.addAll(library.points);
    }
    // Loads what a first look-up needs, which inside a probe could set off another.
    new FieldPath("hash", jvmti, null).number("");
    new TypeTest("String").has("");
  }
}
