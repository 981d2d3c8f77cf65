package dev.borescope.internal.jvmti;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.jvmti.Classes.Status;
import dev.borescope.jvmti.DirectEvent.ClassPrepare;
import dev.borescope.jvmti.DirectEvent.VmDeath;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** Waits for the classes of one name, and says so if the JVM or the agent ends with none. */
final class ClassWait implements Subscription {
  private final Environment environment;
  private final String name;
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();

  /** A class prepared between subscribing and listing is met both ways. */
  private final Set<Class<?>> seen =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final AtomicBoolean isUnanswered = new AtomicBoolean(true);
  private final Subscription atEnd = this::reportIfUnanswered;

  ClassWait(Environment environment, String name, Listener<? super ClassPrepare> action) {
    this.environment = environment;
    this.name = name;
    Listener<ClassPrepare> once =
        event -> {
          if (event.type().getName().equals(name) && seen.add(event.type())) {
            isUnanswered.set(false);
            action.onEvent(event);
          }
        };
    Subscriber subscriber = (Subscriber) environment.events().subscribe(ClassPrepare.class, once);
    subscriptions.add(subscriber);
    subscriptions.add(environment.events().subscribe(VmDeath.class, event -> atEnd.close()));
    environment.own(atEnd);
    for (Class<?> type : environment.classes().loaded()) {
      if (type.getName().equals(name)
          && environment.classes().status(type).contains(Status.PREPARED)) {
        subscriber.deliver(new ClassPrepare(type));
      }
    }
  }

  private void reportIfUnanswered() {
    if (!isUnanswered.getAndSet(false) || FullHeap.isFull()) {
      return;
    }
    String hint = "";
    for (Class<?> type : environment.classes().loaded()) {
      if (!type.isArray() && lastPart(type.getName()).equalsIgnoreCase(lastPart(name))) {
        hint =
            type.getName().equals(name) ? "; it was only loaded" : "; there is " + type.getName();
      }
    }
    environment.print("no class named " + name + " was prepared" + hint);
  }

  private static String lastPart(String name) {
    return name.substring(name.replace('/', '.').replace('$', '.').lastIndexOf('.') + 1);
  }

  @Override
  public void close() {
    isUnanswered.set(false);
    environment.disown(atEnd);
    subscriptions.forEach(Subscription::close);
  }
}
