package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.lang.reflect.Method;

/** A mapper asks for a bean's getter before a record's accessor, and remembers nothing. */
@Answer(
    causes = Cause.EXCEPTIONS,
    names = {"BeanMapper.accessor", "NoSuchMethodException"})
public final class BeanMapper {
  private static Method accessor(Class<?> type) throws NoSuchMethodException {
    try {
      return type.getMethod("getName");
    } catch (NoSuchMethodException e) {
      return type.getMethod("name");
    }
  }

  private static void map() throws ReflectiveOperationException {
    for (Catalogue.Product product : Catalogue.all().subList(0, 3000)) {
      Program.use(accessor(product.getClass()).invoke(product));
    }
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("mapper", 1, 3, BeanMapper::map);
    Threads.loop("visitor", 6, 20, Catalogue::browse);
    Program.run();
  }
}
