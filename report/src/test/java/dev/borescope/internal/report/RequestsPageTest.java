package dev.borescope.internal.report;

import static dev.borescope.internal.report.Incident.MILLIS;
import static dev.borescope.internal.report.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.SampleSink;
import dev.borescope.internal.model.ThreadIdentity;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/**
 * Ten quick requests for a book, and at 8 s one for orders. That queues for a connection, runs a
 * statement, is stopped by the incident's collection, and calls a bank on another thread.
 */
class RequestsPageTest extends InBrowsers {
  private static final String BOOK = "GET /book";
  private static final String ORDERS = "GET /orders/<b>";
  private static final String SELECT = "select * from orders where a < ?";

  private final Incident incident = new Incident();
  private final SampleSink sink = new SampleSink(incident.profiles, Incident.FILE);

  @BeforeEach
  void record() {
    for (int request = 1; request <= 10; request++) {
      add(Kind.REQUESTS, BOOK, request, "exec-1", "", "", 100L * request, 10);
      add(Kind.SQL, BOOK, request, "exec-1", "shop.Books.find", "select 1", 100L * request, 4);
      add(Kind.CPU, BOOK, request, "exec-1", "shop.Books.render", "", 100L * request + 9, 10);
    }
    add(Kind.EXCEPTIONS, BOOK, 3, "exec-1", "shop.Books.parse", "shop.BadIsbn", 301, 0);
    add(Kind.REQUESTS, ORDERS, 11, "exec-2", "", "", 7500, 2000);
    add(Kind.QUEUE, ORDERS, 11, "exec-2", "shop.Orders.connect", "hikari", 7500, 100);
    add(Kind.SQL, ORDERS, 11, "exec-2", "shop.Orders.load", SELECT, 7600, 400);
    add(Kind.IO, ORDERS, 11, "async-1", "shop.Bank.ask", "bank:443", 9000, 500);
    add(Kind.CPU, ORDERS, 11, "async-1", "shop.Bank.sign", "", 9010, 10);
    add(Kind.EXCEPTIONS, ORDERS, 11, "exec-2", "shop.Orders.check", "shop.Late", 9400, 0);
    List.of(Kind.REQUESTS, Kind.SQL, Kind.IO, Kind.QUEUE, Kind.EXCEPTIONS)
        .forEach(incident::addSource);
  }

  @Test
  void anEndpointFiltersEveryKindAndEveryTable() throws IOException {
    openOnKind(incident.profile(Kind.CPU));
    assertThat(rows("by-endpoint"))
        .containsExactly(ORDERS + " 1 0 2 s 2 s 95.2% 2 s", BOOK + " 10 0 10 ms 10 ms 4.8% 100 ms");

    choose("by-endpoint", BOOK);
    assertThat(rows("methods")).containsExactly("Books.render shop 100.0% 100 ms 100.0% 100 ms");
    assertThat(rows("by-statement"))
        .containsExactly("select 1 " + BOOK + " 1 10 4 ms 100.0% 40 ms");
    assertThat(rows("by-exception")).singleElement().asString().startsWith("shop.BadIsbn");
    assertThat(rows("by-peer")).isEmpty();
    assertThat(rows("by-pool")).isEmpty();
    assertThat(rows("slow")).hasSize(5).allMatch(row -> row.startsWith(BOOK));
  }

  @Test
  void aStatementPeerPoolOrExceptionLeadsToItsCodeAndItsEndpoints() throws IOException {
    openOnKind(incident.profile(Kind.CPU));
    for (List<String> row :
        List.of(
            List.of("statement", SELECT, "shop.Orders.load"),
            List.of("peer", "bank:443", "shop.Bank.ask"),
            List.of("pool", "hikari", "shop.Orders.connect"),
            List.of("exception", "shop.Late", "shop.Orders.check"))) {
      choose("by-" + row.get(0), row.get(1));
      show("flame");
      assertThat(framesAt(0.5)).containsExactly("all", row.get(2));
      assertThat(rows("by-endpoint")).singleElement().asString().startsWith(ORDERS);
      assertThat(rows("slow")).singleElement().asString().startsWith(ORDERS);
      assertThat(text("#kinds [data-key=kind-cpu]")).endsWith("*");
      assertThat(text("#chips")).contains("A figure with * does not follow");
      find("#clear").click();
    }
  }

  @Test
  void aSlowRequestHasAWaterfallAcrossThreads() throws IOException {
    openOnKind(incident.profile(Kind.CPU));
    choose("slow", ORDERS);

    assertThat(texts("#waterfall-table .row"))
        .containsExactly(
            "pool hikari 1 100 ms",
            "SQL " + SELECT + " 1 400 ms",
            "pause G1 full collection, for <b> 1 1 s",
            "I/O bank:443 1 500 ms",
            "thread async-1 - 10 ms");
    assertThat(find("#waterfall-table .kind-part-sql").getDomAttribute("style"))
        .contains("left: 5%", "width: 20%");
    assertThat(isOnScreen(find("#waterfall-table .kind-part-downstream"))).isTrue();

    clickRow("waterfall", "async-1");
    assertThat(framesAt(0.5)).containsExactly("all", "shop.Bank.sign");
  }

  @Test
  void searchFindsALabel() throws IOException {
    openOnKind(incident.profile(Kind.CPU));
    press("/", "where a < ?", Keys.ENTER);

    assertThat(isOnScreen(find("#by-statement-table [aria-selected=true]", SELECT))).isTrue();
  }

  private void add(
      Kind kind,
      String endpoint,
      int request,
      String thread,
      String method,
      String label,
      long start,
      long millis) {
    sink.add(
        new Sample(
            kind,
            Incident.START + start * MILLIS,
            kind.equals(Kind.CPU) ? 0 : millis * MILLIS,
            ThreadIdentity.named(thread),
            incident.profiles.stacks().add(method.isEmpty() ? List.of() : List.of(java(method))),
            kind.labelled(label).with(RequestLabels.ENDPOINT, endpoint),
            null,
            1,
            Math.max(1, millis * MILLIS),
            request));
  }
}
