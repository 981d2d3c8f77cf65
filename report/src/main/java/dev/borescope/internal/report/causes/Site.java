package dev.borescope.internal.report.causes;

import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Places;

/** The line that has most of some amounts. Its texts are empty if no stack has a Java frame. */
final class Site {
  /** With its package. */
  final String method;

  final String line;

  /** Those of the amounts that are there. */
  final Amounts own;

  private final Places places;
  private final String caller;
  private final double share;

  Site(Amounts all, Places places) {
    this.places = places;
    Amounts seen = all.where(part -> places.isJava(part.stack()));
    Amounts applications = seen.where(part -> places.isApplication(part.stack()));
    Amounts inMethod =
        (applications.shareOf(seen) >= Amounts.NOTABLE_SHARE ? applications : seen)
            .largest(part -> places.method(part.stack()));
    method = inMethod.name;
    own = inMethod.largest(part -> places.line(part.stack()));
    line = own.name;
    share = own.shareOf(seen);
    Amounts from = own.largest(part -> places.caller(part.stack()));
    caller = from.shareOf(own) >= Amounts.NOTABLE_SHARE ? from.name : "";
  }

  boolean isKnown() {
    return !line.isEmpty();
  }

  /** The method without its package, or failing that some other words. */
  String nameOr(String words) {
    return isKnown() ? Places.brief(method) : words;
  }

  /** As in " at Cart.add(Cart.java:7)". */
  String at() {
    return isKnown() ? " at " + line : "";
  }

  /** The same, with the library code that it is in and the method that it is called from. */
  String inFull() {
    return isKnown()
        ? at()
            + own.inner(places)
            + (caller.isEmpty() ? "" : ", called from " + Places.brief(caller))
        : "";
  }

  /** As in "All of the waiting is at ...". */
  String sentence(String what) {
    return isKnown()
        ? (share == 1 ? "All" : Amounts.percent(share)) + " of " + what + " is" + inFull() + "."
        : "";
  }
}
