package com.acme.incidents.third;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Every request stretches the same API key again, as if it were a password at a login. */
@Answer(
    causes = Cause.CPU,
    names = {"PartnerApi.authenticate", "/inventory"})
@Scenario(jdk = 21, load = @Load(path = "/inventory/#", clients = 1, pauseMillis = 100))
@RestController
public class PartnerApi {
  private static final byte[] SALT = "partner-api".getBytes(UTF_8);

  private static byte[] authenticate(String key) throws GeneralSecurityException {
    return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
        .generateSecret(new PBEKeySpec(key.toCharArray(), SALT, 100_000, 256))
        .getEncoded();
  }

  @GetMapping("/inventory/{id}")
  Map<String, String> inventory(@PathVariable("id") int id) throws GeneralSecurityException {
    String partner = Base64.getEncoder().encodeToString(authenticate("example key"));
    return Map.of("partner", partner, "product", Catalogue.describe(id));
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(PartnerApi.class));
  }
}
