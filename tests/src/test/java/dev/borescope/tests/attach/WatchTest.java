package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.watch.Specimens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What {@code watch} shows, and which calls. */
class WatchTest extends WatchTestBase {
  @OnEachJdk
  void readsValuesOfEveryKindWithoutRunningTheirCode(Jdk jdk) throws IOException {
    try (Fork clerk =
            clerk(jdk, "-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal");
        // The JDK's methods here are those that a watch itself calls.
        Fork own =
            watch(
                clerk,
                "java.lang.String.*,java.util.HashMap.*,Long.*,AtomicLong.*,Class.*",
                "--when",
                "arg0 == 'touchy' || result.size > 1e6",
                "--json");
        Fork keys =
            watch(
                clerk,
                "Checkout.take",
                "--when",
                "arg1['NEW'] == 1 || arg1[-7] == 1 || arg1[7] == 1",
                "--json");
        Fork watch =
            watch(
                clerk,
                "Checkout.take,Checkout.mix,Checkout.pay",
                "--json",
                "-x",
                4,
                "--items",
                50)) {
      tell(clerk, "specimens");
      if (jdk.feature() >= 21) {
        tell(clerk, "virtual");
      }
      List<JsonValue> calls = calls(interrupt(watch));
      tell(clerk, "keys");
      assertThat(calls(interrupt(keys)))
          .hasSize(20)
          .allMatch(call -> call.texts("arguments").get(0).equals("one"));
      assertThat(calls(interrupt(own)))
          .isNotEmpty()
          .allMatch(
              call ->
                  call.texts("arguments").get(0).equals("touchy")
                      && call.text("method").startsWith("java.util.HashMap."));
      assertThat(calls.get(0).texts("arguments"))
          .containsExactly("true", "é", "-1", "0.1", "-9223372036854775808", "NaN");
      Map<String, JsonValue> taken = new HashMap<>();
      calls.forEach(
          call -> taken.put(call.texts("arguments").get(0), call.list("arguments").get(1)));
      JsonValue all = new JsonValue("", taken, List.of());
      assertCollections(all.get("collections").list("items"), all.get("maps").list("items"));
      assertThat(all.get("values").texts("items"))
          .isEqualTo(Specimens.values().stream().map(String::valueOf).toList());
      assertAwkward(all);
      if (jdk.feature() >= 21) {
        JsonValue slept = calls.get(calls.size() - 1);
        assertThat(slept.get("thread").text("virtual")).isEqualTo("true");
        assertThat(slept.number("nanos")).isGreaterThanOrEqualTo(5_000_000);
        assertThat(slept.number("result")).isOne();
      }
      assertClerkUnharmed(clerk);
    }
  }

  @Test
  void printsTheCallsForWhichAConditionHolds() throws IOException {
    Map<String, List<Long>> orders =
        Map.of(
            "arg0.customer.country != 'NZ'", List.of(2L, 3L),
            "!(arg0.customer.name contains 'o' || arg0.total > 19.90) || arg0.lines[0].sku == 'ink'",
                List.of(2L, 3L),
            "thrown.cause instanceof ArithmeticException || result == 1 || arg0.customer == null",
                List.of(1L, 3L, 5L),
            "arg0.status == 'NEW' && !thrown && arg0.lines.size == 2 && 2 <= arg0.id",
                List.of(2L, 4L));
    try (Fork clerk = clerk(Jdk.current())) {
      Map<String, Fork> watches = new HashMap<>();
      try (Fork text =
          watch(
              clerk,
              "Checkout.pay",
              "--when",
              "arg0.customer.country == \"NZ\" && (time > 50ms || thrown)",
              "--count",
              2,
              "--stack",
              "--depth",
              3)) {
        orders
            .keySet()
            .forEach(
                when -> watches.put(when, watch(clerk, "Checkout.pay", "--when", when, "--json")));
        tell(clerk, "orders");
        watches.forEach(
            (when, watch) -> {
              List<JsonValue> calls = calls(interrupt(watch));
              assertThat(
                      calls.stream()
                          .map(call -> call.list("arguments").get(0).get("fields").number("id")))
                  .as(when)
                  .isEqualTo(orders.get(when));
              // The method changes its argument.
              assertThat(calls)
                  .filteredOn(call -> call.text("readAt").equals("entry"))
                  .allMatch(
                      call ->
                          call.list("arguments").get(0).get("fields").text("status").equals("NEW"));
            });
        Fork.Result result = ended(text);
        assertThat(result.err()).endsWith("Stopped after 2 calls; --count allows more.\n");
        assertThat(
                result
                    .out()
                    .replaceAll("(?m)^[\\d:.]{12}", "TIME")
                    .replaceAll("[\\d.]+ [mun]?s ", "N ")
                    .replaceAll("@\\p{XDigit}+|:\\d+", ""))
            .startsWith(
                """
                TIME  dev.borescope.tests.watch.Checkout.pay(Checkout$Order, long)  took N  on "main" #1
                  this   = Checkout
                  arg0   = Checkout$Order {
                    id = 4
                    customer = Checkout$Customer {name = "Aroha", country = "NZ"}
                    lines = ArrayList(2) [
                      Checkout$Line {sku = "pen", count = 2}
                      Checkout$Line {sku = "ink", count = 1}
                    ]
                    total = 19.91
                    status = Checkout$Status.PAID
                  }
                  arg1   = 60
                  (objects as the call left them)
                  result = 2
                    at dev.borescope.tests.watch.Clerk.orders (Clerk.java)
                """)
            .contains(
                "  threw after N ",
                "message = \"empty order 5\"",
                "cause = ArithmeticException {message = \"zero\"}");
      } finally {
        watches.values().forEach(Fork::close);
      }
      assertClerkUnharmed(clerk);
    }
  }

  @Test
  void saysWhatAMistypedNameMayMean() throws IOException {
    String in = "dev.borescope.tests.watch.";
    try (Fork clerk = clerk(Jdk.current())) {
      long pid = clerk.process().pid();
      assertRefused(borescope("watch", pid, "Chekout.pay"), "did you mean " + in + "Checkout.pay?");
      assertRefused(
          borescope("watch", pid, "Checkout.pya"), "did you mean " + in + "Checkout.pay?");
      assertRefused(borescope("watch", pid, "Chekout.pya"), "did you mean " + in + "Checkout.pay?");
      assertRefused(
          borescope("watch", pid, "Chekout.refund"), "did you mean the class " + in + "Checkout?");
      assertRefused(
          borescope("watch", pid, "Checkout.Pay"),
          "has no method 'Pay'; did you mean " + in + "Checkout.pay?");
      assertRefused(
          borescope("watch", pid, "Checkout.pay", "--mask", "Custommer.contry"),
          "did you mean " + in + "Checkout$Customer.country?");
      assertRefused(
          borescope("watch", pid, "Checkout.withTax"),
          "default method withTax",
          "watch " + in + "Priced.withTax --when 'this instanceof " + in + "Checkout'");
      assertRefused(borescope("watch", pid, "Priced.cents"), "is abstract", in + "Checkout.cents");
      assertRefused(
          borescope("watch", pid, "Checkout.pay", "--when", "arg0.customer.contry == 'NZ'"),
          "Checkout$Customer has no field 'contry'; did you mean country?");
      assertRefused(
          borescope("watch", pid, "Checkout.pay", "--when", "arg0.status == 'PAYD'"),
          "did you mean PAID?");
      assertRefused(
          borescope("watch", pid, "Checkout.pay", "--mask", "Checkout.login"),
          "did you mean logIn?");
      // Only a call can tell what an Object has, and only its loading what a class has.
      try (Fork watch =
          watch(
              clerk,
              "Checkout.take,Clerk$Late.arrive",
              "--wait",
              "--when",
              "arg1.pasword == 'a' || arg0 == 7",
              "-n",
              1)) {
        tell(clerk, "secrets");
        tell(clerk, "late");
        Fork.Result result = ended(watch);
        assertThat(result.err()).contains("has no field 'pasword'", "did you mean password?");
        assertThat(result.out()).contains("Clerk$Late.arrive(int)", "result = 7");
      }
      assertClerkUnharmed(clerk);
    }
  }

  private static void assertCollections(List<JsonValue> collections, List<JsonValue> maps) {
    assertThat(collections).hasSameSizeAs(Specimens.collections());
    for (int index = 0; index < collections.size(); index++) {
      Collection<?> real = Specimens.collections().get(index);
      JsonValue shown = collections.get(index);
      List<String> expected = real.stream().map(String::valueOf).toList();
      assertThat(shown.fields()).as(shown.text("class")).doesNotContainKey("partial");
      // Each JVM gives an immutable set or map an order of its own.
      if (real instanceof List
          || real instanceof Queue
          || (real instanceof Set && !shown.text("class").contains("$"))) {
        assertThat(shown.texts("items")).as(shown.text("class")).isEqualTo(expected);
      }
      assertThat(shown.texts("items"))
          .as(shown.text("class"))
          .containsExactlyInAnyOrderElementsOf(expected);
      if (!shown.text("class").matches(".*Concurrent(Linked|Skip).*")) {
        assertThat(shown.number("size")).as(shown.text("class")).isEqualTo(real.size());
      }
    }
    assertThat(maps).hasSameSizeAs(Specimens.maps());
    for (int index = 0; index < maps.size(); index++) {
      List<String> expected = new ArrayList<>();
      Specimens.maps().get(index).forEach((key, value) -> expected.add(key + "=" + value));
      assertThat(
              maps.get(index).list("entries").stream()
                  .map(entry -> entry.text("key") + "=" + entry.text("value")))
          .as(maps.get(index).text("class"))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static void assertAwkward(JsonValue all) {
    assertThat(all.get("touchy").texts("items")).containsExactly("kept");
    assertThat(all.get("touchy").get("fields").number("size")).isEqualTo(-7);
    assertThat(all.get("error").get("fields").text("message")).isEqualTo("plain");
    assertThat(all.get("foreign").get("fields").get("c").get("fields").text("only"))
        .isEqualTo("one");
    assertThat(all.get("ring").get("fields").get("next").get("fields").get("next").text("partial"))
        .isEqualTo("cycle");
    assertThat(all.get("wide").number("size")).isEqualTo(10_000);
    assertThat(all.get("wide").list("items")).as("cut by the limit of bytes").hasSizeBetween(1, 49);
    assertThat(all.get("long").number("size")).isEqualTo(1_000_000);
    assertThat(all.get("long").text("text")).isEqualTo("é".repeat(256));
    assertThat(all.get("builder").text("text")).isEqualTo("Māori");
  }
}
