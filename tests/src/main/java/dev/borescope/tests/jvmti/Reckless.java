package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.that;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import dev.borescope.jvmti.DirectEvent.MethodEntry;
import dev.borescope.jvmti.DirectEvent.MethodExit;
import dev.borescope.jvmti.DirectEvent.SampledObjectAlloc;
import dev.borescope.jvmti.DirectEvent.VmDeath;
import dev.borescope.jvmti.Heap;
import dev.borescope.jvmti.Heap.TaggedObject;
import dev.borescope.jvmti.HeapFilter;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.Subscription;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URI;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Exchanger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * An agent that uses whatever the API gives it, and gives it bad bytecode. Its options name the
 * methods to run, each of which prints a line if it passes.
 */
@SuppressWarnings({"NullAway.Init", "ReferenceEquality"})
public final class Reckless implements JvmtiAgent {
  /** An {@code aload_0} before a {@code getfield}, and a small int in its place. */
  private static final String THIS_FIELD = "*\u00b4";

  private static final String INT_FIELD = "\u0008\u00b4";

  private static volatile Object sink;

  private Jvmti jvmti;
  private Heap heap;

  @Override
  public void start(Jvmti environment, String options) {
    jvmti = environment;
    heap = jvmti.heap();
    // Not in the listener itself, where what the checks do would cause no event.
    Thread checks = new Thread(() -> Stream.of(options.split(":")).forEach(this::run));
    checks.start();
    jvmti.events().subscribe(VmDeath.class, event -> System.out.println("ended"));
  }

  private void run(String name) {
    try {
      getClass().getMethod(name).invoke(this);
      System.out.println("passed " + name);
    } catch (ReflectiveOperationException e) {
      requireNonNull(e.getCause()).printStackTrace(System.out);
    }
  }

  /** Makes calls that crash the JVM if the object, or one of its elements, is not whole. */
  private static void use(@Nullable Object object) {
    try {
      if (object instanceof String text) {
        sink = text.intern();
      } else if (object instanceof ByteBuffer buffer && buffer.limit() > 0) {
        sink = buffer.get(0);
      } else if (object instanceof Object[] array) {
        sink = Arrays.hashCode(array);
      } else if (object != null) {
        sink = object.toString();
      }
    } catch (RuntimeException | StackOverflowError e) {
      sink = e;
    }
  }

  public void instances() {
    heap.instancesOf(Object.class, 1_000_000).forEach(Reckless::use);
    for (Class<?> type : List.of(Class.class, Serializable.class, Map.class, Object[].class)) {
      List<?> found = heap.instancesOf(type, 1_000_000);
      that(!found.isEmpty() && found.stream().allMatch(type::isInstance), type);
      equal(heap.instancesOf(type, 7).size(), 7);
    }
    that(heap.instancesOf(Class.class, 1_000_000).contains(Reckless.class), "a class");
    BitSet local = new BitSet(77);
    that(heap.instancesOf(BitSet.class, 1000).stream().anyMatch(it -> it == local), "a local");
    that(heap.instancesOf(Thread.class, 1000).contains(Thread.currentThread()), "a receiver");
  }

  public void taggedInWalks() throws ReflectiveOperationException {
    if (Expect.atLeast(21)) {
      Thread parked = Expect.startedVirtual(() -> LockSupport.parkNanos(Long.MAX_VALUE));
      Expect.eventually(() -> parked.getState() == Thread.State.TIMED_WAITING);
    }
    BitSet kept = new BitSet();
    heap.objects(HeapFilter.all().tagging(1));
    heap.values(HeapFilter.all().tagging(1));
    heap.legacy().objects(HeapFilter.all().withType(Object.class).tagging(1));
    heap.objects(HeapFilter.all().withType(int[].class).tagging(1));
    // The first of these is where the filler of this thread's buffer was.
    for (int count = 0; count < 10_000; count++) {
      sink = new long[1];
      equal(heap.tag(sink), 0L);
    }
    for (int round = 0; round < 2; round++) {
      List<Object> all = heap.objectsWithTags(1).stream().map(TaggedObject::object).toList();
      all.forEach(Reckless::use);
      that(all.stream().anyMatch(it -> it == kept), all.size());
      that(
          all.stream().noneMatch(it -> it.getClass().getName().matches(".*(Filler|StackChunk).*")),
          "");
      heap.collectGarbage();
    }
  }

  public void taggedAtAllocation() throws Exception {
    Queue<Object> early = new ConcurrentLinkedQueue<>();
    Queue<Class<?>> met = new ConcurrentLinkedQueue<>();
    Thread self = Thread.currentThread();
    heap.setSamplingInterval(0);
    Subscription listening =
        jvmti
            .events()
            .subscribe(
                SampledObjectAlloc.class,
                event -> {
                  Class<?> type = event.type();
                  if (Thread.currentThread() == self
                      && (type == String.class || type == Class.class)
                      && !met.contains(type)) {
                    met.add(type);
                    event.setTag(2);
                    early.addAll(heap.objectsWithTags(2).stream().skip(met.size() - 1L).toList());
                    heap.instancesOf(type, 1_000_000).forEach(Reckless::use);
                  }
                });
    List<Object> made = new ArrayList<>();
    while (met.isEmpty()) {
      sink = new byte[10_000];
      made.add(new String(new char[] {'a'}));
    }
    while (met.size() < 2) {
      made.add(ClassFiles.inNewLoader(ClassFiles.empty("Made", null)));
    }
    listening.close();
    equal(early.size(), 0);
    that(heap.objectsWithTags(2).stream().anyMatch(it -> it.object() instanceof Class), made);
  }

  public void inConstructors() throws Throwable {
    Queue<Boolean> withheld = new ConcurrentLinkedQueue<>();
    Queue<Object> plain = new ConcurrentLinkedQueue<>();
    MethodHandle newString =
        MethodHandles.lookup()
            .findConstructor(String.class, MethodType.methodType(void.class, char[].class));
    sink = newString.invoke(new char[1]);
    ByteBuffer finished = ByteBuffer.allocateDirect(3);
    JvmField address = jvmti.classes().field(Buffer.class, "address");
    Thread self = Thread.currentThread();
    List<Subscription> open =
        List.of(
            jvmti
                .events()
                .watchWrites(
                    address,
                    event -> {
                      use(event.object());
                      List<ByteBuffer> all = heap.instancesOf(ByteBuffer.class, 1000);
                      all.stream().filter(ByteBuffer::isDirect).forEach(Reckless::use);
                      withheld.add(
                          event.object() == null && all.stream().anyMatch(it -> it == finished));
                    }),
            jvmti.events().subscribe(MethodExit.class, self, event -> use(event.result())),
            jvmti
                .events()
                .subscribe(
                    MethodEntry.class,
                    self,
                    event -> {
                      if (event.frame().method().name().equals("<init>")) {
                        Object receiver = event.frame().receiver();
                        Class<?> holder = event.frame().method().declaringClass();
                        if (holder == String.class) {
                          use(receiver);
                          withheld.add(receiver == null);
                        } else if (holder == BitSet.class) {
                          plain.add(requireNonNull(receiver));
                        }
                      }
                    }));
    sink = newString.invoke(new char[1]);
    sink = ByteBuffer.allocateDirect(5);
    BitSet bits = new BitSet();
    open.forEach(Subscription::close);
    that(withheld.size() >= 2 && !withheld.contains(false), withheld);
    that(plain.stream().anyMatch(it -> it == bits), plain.size());
  }

  private static byte[] broken(byte[] file) {
    that(new String(file, ISO_8859_1).contains(THIS_FIELD), "no field is read");
    return ClassFiles.patch(file, THIS_FIELD, INT_FIELD);
  }

  public void badBytecode() throws Exception {
    Queue<String> refusals = new ConcurrentLinkedQueue<>();
    Queue<String> replaced = new ConcurrentLinkedQueue<>();
    Subscription hook =
        jvmti
            .events()
            .subscribe(
                ClassFileLoad.class,
                event -> {
                  if (event.internalName().equals("java/util/concurrent/Exchanger")) {
                    byte[] file = broken(event.bytes());
                    refusals.add(refused(JvmtiError.FAILS_VERIFICATION, () -> event.replace(file)));
                  } else if (event.loader() == null) {
                    event.replace(ClassFiles.patch(event.bytes(), "SourceFile", "SourceFilm"));
                    replaced.add(event.internalName());
                  }
                });
    sink = new Exchanger<String>();
    sink = java.util.logging.Logger.getLogger("any");
    // JDK 17 gives these out without stack maps.
    jvmti.classes().retransform(List.of(Exchanger.class, String.class, Object.class, Map.class));
    hook.close();
    equal(refusals.size(), 2);
    that(replaced.containsAll(List.of("java/util/logging/Logger", "java/util/Map")), replaced);
    for (Class<?> type : List.of(BitSet.class, String.class, Throwable.class)) {
      byte[] file = ClassFiles.of(type);
      refused(
          JvmtiError.FAILS_VERIFICATION,
          () -> jvmti.classes().redefine(Map.of(type, broken(file))));
      refused(
          JvmtiError.INVALID_CLASS_FORMAT,
          () -> jvmti.classes().redefine(Map.of(type, Arrays.copyOf(file, file.length / 2))));
      jvmti.classes().redefine(Map.of(type, file));
    }
    equal(new BitSet().length(), 0);
    Path bad = jarOf("bad.jar", Map.of("C0", broken(ClassFiles.of(BitSet.class))));
    refused(JvmtiError.FAILS_VERIFICATION, () -> jvmti.vm().appendToBootClassPath(bad));
  }

  /** The JDK's own classes are good ones, of every shape. */
  public void goodBytecode() throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    try (Stream<Path> paths =
        Files.walk(
            FileSystems.getFileSystem(URI.create("jrt:/"))
                .getPath("/modules/java.base/java/lang/invoke"))) {
      for (Path path : paths.filter(it -> it.toString().matches(".*[^o]\\.class")).toList()) {
        files.put("C" + files.size(), Files.readAllBytes(path));
      }
    }
    that(files.size() > 100, files.size());
    jvmti.vm().appendToBootClassPath(jarOf("good.jar", files));
  }

  /** Its code is good only while a {@link Child} is one. */
  static class Parent {
    static Parent of(Child child) {
      return child;
    }
  }

  static final class Child extends Parent {}

  public void correctedJar() throws IOException {
    String parent = Parent.class.getName().replace('.', '/');
    String child = Child.class.getName().replace('.', '/');
    byte[] parentFile = ClassFiles.of(Parent.class);
    Path bad =
        jarOf("unrelated.jar", Map.of(parent, parentFile, child, ClassFiles.empty(child, null)));
    refused(JvmtiError.FAILS_VERIFICATION, () -> jvmti.vm().appendToBootClassPath(bad));
    Path good = jarOf("related.jar", Map.of(parent, parentFile, child, ClassFiles.of(Child.class)));
    jvmti.vm().appendToBootClassPath(good);
  }

  private static Path jarOf(String name, Map<String, byte[]> files) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(name)))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey() + ".class"));
        out.write(file.getValue());
      }
    }
    return Path.of(name);
  }
}
