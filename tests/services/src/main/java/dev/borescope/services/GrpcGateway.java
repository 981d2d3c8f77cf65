package dev.borescope.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A gRPC service that does {@link Work#serve}, behind an HTTP server that calls it. */
final class GrpcGateway implements MethodDescriptor.Marshaller<String> {
  private static final MethodDescriptor<String, String> SERVE =
      MethodDescriptor.newBuilder(new GrpcGateway(), new GrpcGateway())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("shop.v1.Orders/Serve")
          .build();

  @Override
  public InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  @Override
  public String parse(InputStream in) {
    try {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the HTTP server's port. */
  static int start() throws IOException {
    java.util.logging.LogManager.getLogManager().reset();
    ServerCalls.UnaryMethod<String, String> method =
        (path, answer) -> {
          answer.onNext("" + Work.serve(path));
          answer.onCompleted();
        };
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                ServerServiceDefinition.builder("shop.v1.Orders")
                    .addMethod(SERVE, ServerCalls.asyncUnaryCall(method))
                    .build())
            .build()
            .start();
    Work.announce("grpc", server.getPort());
    ManagedChannel channel =
        NettyChannelBuilder.forAddress("127.0.0.1", server.getPort()).usePlaintext().build();
    HttpServer gateway =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.setExecutor(Work.pool("gateway", 4));
    gateway.createContext(
        "/",
        exchange -> {
          int status;
          try {
            status =
                Integer.parseInt(
                    ClientCalls.blockingUnaryCall(
                        channel, SERVE, CallOptions.DEFAULT, exchange.getRequestURI().getPath()));
          } catch (StatusRuntimeException e) {
            status = 502;
          }
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    gateway.start();
    return gateway.getAddress().getPort();
  }
}
