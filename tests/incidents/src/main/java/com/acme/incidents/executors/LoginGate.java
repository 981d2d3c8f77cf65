package com.acme.incidents.executors;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import io.vertx.core.Vertx;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Vert.x hashes passwords on its event loop. The hash is meant to be slow, but not there. */
@Answer(
    causes = Cause.EVENT_LOOP,
    names = {"LoginGate.hash", "/login"})
@Scenario(load = @Load(path = "/login", clients = 1, pauseMillis = 100), browsers = 8)
public final class LoginGate {
  private static String hash(String password) {
    try {
      PBEKeySpec key = new PBEKeySpec(password.toCharArray(), new byte[16], 300_000, 256);
      return HexFormat.of()
          .formatHex(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(key)
                  .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(
        Servers.vertx(
            Vertx.vertx(),
            "/login",
            request -> request.response().end(hash(Catalogue.any().name()))));
  }
}
