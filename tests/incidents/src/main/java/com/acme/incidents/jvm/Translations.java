package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A missing translation is an exception, thrown hundreds of times a request from a deep stack. */
@Answer(
    causes = Cause.EXCEPTIONS,
    names = {"Translations.lookUp|Translations.translate", "MissingTextException"})
@Scenario(load = @Load(path = "/menu", clients = 2, pauseMillis = 10))
@RestController
public class Translations {
  private static final Map<String, String> FRENCH = Map.of("red kettle 0", "bouilloire rouge 0");

  private static final class MissingTextException extends Exception {
    MissingTextException(String key) {
      super(key);
    }
  }

  @GetMapping("/menu")
  int menu() {
    int length = 0;
    for (Catalogue.Product product : Catalogue.all().subList(0, 1500)) {
      length += translate(product.name()).length();
    }
    return length;
  }

  private static String translate(String key) {
    try {
      return lookUp(key);
    } catch (MissingTextException e) {
      return key;
    }
  }

  private static String lookUp(String key) throws MissingTextException {
    String text = FRENCH.get(key);
    if (text == null) {
      throw new MissingTextException(key);
    }
    return text;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(Translations.class));
  }
}
