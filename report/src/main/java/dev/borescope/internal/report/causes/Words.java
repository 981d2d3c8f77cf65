package dev.borescope.internal.report.causes;

import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;

/** Phrases that several rules use. */
final class Words {
  private Words() {}

  /** What some time means for the endpoint that has most of it; empty if that is not known. */
  static String perRequest(Amounts time, Scene scene) {
    Amounts own = time.largest(Part::endpoint);
    Amounts all = scene.requestsOf(own.name);
    return all.count() == 0
        ? ""
        : "That is "
            + Text.duration(Math.min(own.value(), all.value()) / all.count())
            + " of the "
            + Text.duration(all.value() / all.count())
            + " that "
            + own.name
            + " takes on average.";
  }

  /** The endpoint that has most of some amounts, or else their method. */
  static String who(Amounts amounts, Site site) {
    String endpoint = amounts.largest(Part::endpoint).name;
    return endpoint.isEmpty() ? site.nameOr("The application") : endpoint;
  }

  /** What a thread in this state was doing, to follow "were". */
  static String activity(Part state, Scene scene) {
    if (scene.is(state, Doing.SQL)) {
      return "running SQL";
    }
    if (!Scene.waits(state)) {
      return "computing";
    }
    if (scene.is(state, Doing.HTTP, Doing.SOCKET)) {
      return "waiting for a peer";
    }
    return scene.is(state, Doing.AWAITING) ? "waiting for another thread" : state.label();
  }

  /** As in "sleeping at Shop.report(Shop.java:52)"; empty for no states. */
  static String mostOften(Amounts states, Scene scene) {
    Amounts most = states.largest(part -> activity(part, scene));
    return most.name + scene.siteOf(most).inFull();
  }

  /** A thread's name with an asterisk for each number. */
  static String family(Part part) {
    return part.thread().replaceAll("\\d+", "*");
  }
}
