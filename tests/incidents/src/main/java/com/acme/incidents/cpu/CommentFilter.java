package com.acme.incidents.cpu;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.regex.Pattern;

/** A regular expression backtracks on every comment that it does not match. */
@Answer(causes = Cause.CPU, names = "CommentFilter.isSpam")
public final class CommentFilter {
  private static final Pattern SPAM = Pattern.compile(".*buy.*cheap.*now.*!");

  private static boolean isSpam(String comment) {
    return SPAM.matcher(comment).matches();
  }

  private static void moderate() {
    String comment = ("I would buy a cheap " + Catalogue.any().name() + " now. ").repeat(30);
    Program.use(isSpam(comment));
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("moderator", 1, 2, CommentFilter::moderate);
    Threads.loop("visitor", 12, 50, Catalogue::browse);
    Program.run();
  }
}
