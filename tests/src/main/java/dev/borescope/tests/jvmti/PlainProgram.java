package dev.borescope.tests.jvmti;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import java.util.ArrayList;
import java.util.List;

/** Uses the API with no agent. */
public final class PlainProgram {
  static int stock = 3;

  static final class Late {}

  private PlainProgram() {}

  public static void main(String[] arguments) {
    try (Jvmti jvmti = Jvmti.open()) {
      jvmti
          .classes()
          .whenPrepared(
              PlainProgram.class.getName() + "$Late", it -> System.out.println("prepared"));
      jvmti.classes().whenPrepared("shop/PlainProgram", it -> System.out.println("never"));
      jvmti.classes().whenPrepared("Unwanted", it -> System.out.println("never")).close();
      System.out.println(jvmti.heap().sizeOf(new Late()) > 0);
      System.out.println(
          jvmti.classes().field(ArrayList.class, "size").get(new ArrayList<>(List.of(1, 2))));
      System.out.println(jvmti.stacks().trace(Thread.currentThread(), 9).get(0).method().name());
    }
    try (Jvmti jvmti = Jvmti.open(Capability.GENERATE_FIELD_MODIFICATION_EVENTS)) {
      jvmti
          .events()
          .watchWrites(
              jvmti.classes().field(PlainProgram.class, "stock"),
              it ->
                  System.out.println(
                      it.oldValue()
                          + " to "
                          + it.newValue()
                          + " in "
                          + it.frame().method().name()));
      sell();
    } catch (JvmtiException e) {
      System.out.println(e.getMessage());
    }
  }

  private static void sell() {
    stock--;
  }
}
