package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A date's format is found by trying each in turn, and the one that the bank uses comes last. */
@Answer(
    causes = Cause.EXCEPTIONS,
    names = {"BankStatements.bookingDay", "DateTimeParseException"})
@Scenario(jdk = 25, load = @Load(path = "/statements/#", clients = 1, pauseMillis = 25))
@RestController
public class BankStatements {
  private static final List<DateTimeFormatter> FORMATS =
      List.of("uuuu-MM-dd", "uuuu/MM/dd", "MM/dd/uuuu", "dd-MM-uuuu", "d MMM uuuu", "dd.MM.uuuu")
          .stream()
          .map(pattern -> DateTimeFormatter.ofPattern(pattern, Locale.UK))
          .toList();

  private static LocalDate bookingDay(String text) {
    for (DateTimeFormatter format : FORMATS) {
      try {
        return LocalDate.parse(text, format);
      } catch (DateTimeParseException e) {
        // The next format may fit.
      }
    }
    throw new IllegalArgumentException("not a date: " + text);
  }

  @GetMapping("/statements/{id}")
  Map<LocalDate, Integer> totals(@PathVariable("id") int id) {
    Map<LocalDate, Integer> totals = new HashMap<>();
    for (int line = 0; line < 1500; line++) {
      totals.merge(
          bookingDay((10 + (id + line) % 19) + ".03.2027"), Catalogue.any().price(), Integer::sum);
    }
    return totals;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(BankStatements.class));
  }
}
