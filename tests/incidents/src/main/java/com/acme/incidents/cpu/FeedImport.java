package com.acme.incidents.cpu;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A batch looks for duplicates in a list, where it needs a set. The time is in the JDK's code. */
@Answer(causes = Cause.CPU, names = "FeedImport.withoutDuplicates")
@Scenario(launched = true)
public final class FeedImport {
  private static List<String> read() {
    return Stream.generate(() -> Catalogue.any().name()).limit(8000).toList();
  }

  private static List<String> withoutDuplicates(List<String> names) {
    List<String> unique = new ArrayList<>();
    for (String name : names) {
      if (!unique.contains(name)) {
        unique.add(name);
      }
    }
    return unique;
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("import", 1, 0, () -> Program.use(withoutDuplicates(read())));
    Program.run();
  }
}
