package dev.borescope.tests.jvmti;

import static dev.borescope.tests.jvmti.Expect.equal;
import static dev.borescope.tests.jvmti.Expect.eventually;
import static dev.borescope.tests.jvmti.Expect.names;
import static dev.borescope.tests.jvmti.Expect.refused;
import static dev.borescope.tests.jvmti.Expect.that;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.jvmti.Classes.ClassInfo;
import dev.borescope.jvmti.Classes.ConstantPool;
import dev.borescope.jvmti.Classes.FileVersion;
import dev.borescope.jvmti.Classes.Status;
import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import dev.borescope.jvmti.DirectEvent.ClassLoad;
import dev.borescope.jvmti.DirectEvent.ClassPrepare;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMember;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.JvmMethod.Line;
import dev.borescope.jvmti.JvmMethod.LocalVariable;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.Modules;
import dev.borescope.jvmti.QueuedEvent.ClassUnload;
import dev.borescope.jvmti.Subscription;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

public final class ClassChecks extends Checks {
  private static final String GREETER = ClassFiles.Greeter.class.getName();

  private abstract static class Sample<T> implements Runnable {
    private final List<T> items = new ArrayList<>();
    static transient long total;

    static int zeta(long wide, List<String> names) {
      int size = names.size();
      return size + (int) wide;
    }

    native void alpha();

    abstract void alpha(int overload);

    void later() {
      items.forEach(item -> total++);
    }
  }

  public void describesClasses() throws Exception {
    ClassLoader loader = getClass().getClassLoader();
    equal(
        classes.info(Sample.class),
        new ClassInfo(
            Sample.class.descriptorString(),
            Optional.of("<T:Ljava/lang/Object;>Ljava/lang/Object;Ljava/lang/Runnable;"),
            Sample.class.getModifiers(),
            false,
            false,
            loader));
    that(
        classes.info(Runnable.class).isInterface() && classes.info(int[].class).isArray(), "kinds");
    equal(
        classes.status(String.class), Set.of(Status.VERIFIED, Status.PREPARED, Status.INITIALIZED));
    equal(classes.status(int.class), Set.of(Status.PRIMITIVE));
    equal(classes.interfaces(ArrayList.class), List.of(ArrayList.class.getInterfaces()));
    that(classes.loaded().containsAll(List.of(Sample.class, int[].class)), "loaded");
    that(
        classes.initiatedBy(loader).contains(Sample.class)
            && !classes.initiatedBy(null).contains(Sample.class),
        loader);
    equal(classes.sourceFile(Sample.class), Optional.of("ClassChecks.java"));
    equal(classes.fileVersion(Sample.class), Optional.of(new FileVersion(61, 0)));
    equal(classes.fileVersion(int[].class), Optional.empty());
    that(classes.isModifiable(Sample.class) && !classes.isModifiable(int[].class), "modifiable");

    Class<?> mapped = ClassFiles.inNewLoader(ClassFiles.empty("Mapped", "SMAP"));
    equal(classes.sourceDebugExtension(mapped), Optional.of("SMAP"));
    equal(classes.sourceDebugExtension(Sample.class), Optional.empty());
    equal(classes.sourceFile(mapped), Optional.empty());
    ConstantPool pool = classes.constantPool(mapped).orElseThrow();
    that(
        pool.count() == 6 && new String(pool.bytes(), ISO_8859_1).contains("Mapped"), pool.count());
    refused(JvmtiError.CLASS_NOT_PREPARED, () -> classes.methods(mapped));
  }

  public void describesMembers() {
    equal(Sample.zeta(1, List.of()), 1);
    equal(
        classes.methods(Sample.class).stream().map(JvmMember::name).limit(5).toList(),
        List.of("<init>", "zeta", "alpha", "alpha", "later"));
    JvmMethod zeta = classes.method(Sample.class, "zeta");
    equal(
        List.of(
            zeta.declaringClass(),
            zeta.descriptor(),
            zeta.modifiers(),
            zeta.parameterSlots(),
            zeta.localSlots()),
        List.of(Sample.class, "(JLjava/util/List;)I", Modifier.STATIC, 3, 4));
    equal(zeta.genericSignature(), Optional.of("(JLjava/util/List<Ljava/lang/String;>;)I"));
    equal(zeta.bytecode()[zeta.bytecode().length - 1], (byte) 172);
    int line = zeta.start().lineNumber();
    equal(zeta.lines(), List.of(new Line(0, line), new Line(7, line + 1)));
    equal(zeta.locationOfLine(line + 2), Optional.empty());
    equal(zeta.localVariables().get(2), new LocalVariable("size", "I", Optional.empty(), 3, 7, 5));
    that(
        !zeta.isNative()
            && !zeta.isSynthetic()
            && classes.method(Sample.class, "lambda$later$0").isSynthetic(),
        zeta);

    JvmMethod alpha = classes.method(Sample.class, "alpha()V");
    that(alpha.isNative() && alpha.lines().isEmpty() && alpha.localVariables().isEmpty(), alpha);
    refused(JvmtiError.NATIVE_METHOD, alpha::start);
    refused(JvmtiError.ABSENT_INFORMATION, classes.method(Sample.class, "alpha(I)V")::start);
    refused(JvmtiError.DUPLICATE, () -> classes.method(Sample.class, "alpha"));
    refused(JvmtiError.NOT_FOUND, () -> classes.field(Sample.class, "absent"));

    List<JvmField> fields = classes.fields(Sample.class);
    equal(
        fields.stream()
            .map(field -> field.name() + field.descriptor() + field.modifiers())
            .toList(),
        List.of("itemsLjava/util/List;18", "totalJ136"));
    equal(fields.get(0).genericSignature(), Optional.of("Ljava/util/List<TT;>;"));

    that(
        classes.field(JvmtiError.class, "$VALUES").isSynthetic() && !fields.get(0).isSynthetic(),
        fields);
  }

  public void hearsOfAClassAndChangesItsFile() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    events.subscribe(
        ClassFileLoad.class,
        event -> {
          if (event.loader() != null
              && new String(event.bytes(), ISO_8859_1).contains("version one")) {
            seen.add(
                "file " + (event.redefined() == null) + " " + (event.protectionDomain() != null));
            event.replace(ClassFiles.patch(event.bytes(), "version one", "version two"));
          }
        });
    events.subscribe(ClassLoad.class, event -> seen.add("load " + event.type().getName()));
    events.subscribe(ClassPrepare.class, event -> seen.add("prepare " + event.type().getName()));
    byte[] file = ClassFiles.of(ClassFiles.Greeter.class);
    seen.clear();
    Supplier<?> greeter = (Supplier<?>) ClassFiles.inNewLoader(file).getConstructor().newInstance();
    equal(greeter.get(), "version two");
    equal(
        seen.stream().filter(line -> line.startsWith("file") || line.endsWith(GREETER)).toList(),
        List.of("file true true", "load " + GREETER, "prepare " + GREETER));
  }

  public void retransformsAndRestores() throws Exception {
    Supplier<?> greeter = ClassFiles.newGreeter();
    List<String> names = new ArrayList<>();
    Subscription hook =
        events.subscribe(
            ClassFileLoad.class,
            event -> {
              if (event.redefined() == greeter.getClass()) {
                names.add(event.internalName());
                event.replace(ClassFiles.patch(event.bytes(), "version one", "version six"));
              }
            });
    classes.retransform(List.of(greeter.getClass()));
    equal(greeter.get(), "version six");
    equal(names, List.of(GREETER.replace('.', '/')));
    hook.close();
    classes.retransform(List.of(greeter.getClass()));
    equal(greeter.get(), "version one");
  }

  public void redefinesAClassThatIsRunning() throws Exception {
    Supplier<?> greeter = ClassFiles.newGreeter();
    Class<?> type = greeter.getClass();
    byte[] second =
        ClassFiles.patch(ClassFiles.of(ClassFiles.Greeter.class), "version one", "version two");
    JvmMethod get = classes.method(type, "get()Ljava/lang/String;");
    List<Boolean> obsolete = new ArrayList<>();
    events.breakpoint(
        get.start(),
        event -> {
          classes.redefine(Map.of(type, second));
          obsolete.add(stacks.trace(Thread.currentThread(), 1).get(0).method().isObsolete());
        });
    equal(List.of(greeter.get(), greeter.get()), List.of("version one", "version two"));
    that(obsolete.equals(List.of(true)) && !get.isObsolete(), obsolete);
    refused(
        JvmtiError.INVALID_CLASS_FORMAT, () -> classes.redefine(Map.of(type, new byte[] {1, 2})));
    refused(JvmtiError.UNMODIFIABLE_CLASS, () -> classes.redefine(Map.of(int[].class, second)));
    refused(
        JvmtiError.UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
        () -> classes.redefine(Map.of(type, ClassFiles.patch(second, "calls", "count"))));
  }

  public void actsOnceOnEachClassOfAName() throws Exception {
    Class<?> before = ClassFiles.newGreeter().getClass();
    List<Class<?>> seen = new ArrayList<>();
    classes.whenPrepared(GREETER, event -> seen.add(event.type()));
    Class<?> after = ClassFiles.newGreeter().getClass();
    equal(
        List.of(Collections.frequency(seen, before), Collections.frequency(seen, after)),
        List.of(1, 1));
  }

  public void aMemberKeepsItsClassLoadedAndNothingElseDoes() throws Exception {
    Queue<ClassUnload> unloads = collect(ClassUnload.class);
    List<JvmMember> members = new ArrayList<>();
    WeakReference<Class<?>> type = useAndForget(members);
    heap.collectGarbage();
    equal(members.get(0).declaringClass(), type.get());
    equal(
        members.stream().map(JvmMember::modifiers).toList(),
        List.of(Modifier.PUBLIC, Modifier.STATIC));
    members.clear();
    eventually(
        () -> {
          heap.collectGarbage();
          return type.get() == null
              && unloads.stream().anyMatch(event -> event.internalName().endsWith("$Greeter"));
        });
  }

  private WeakReference<Class<?>> useAndForget(List<JvmMember> members) throws Exception {
    Supplier<?> greeter = ClassFiles.newGreeter();
    JvmMethod get = classes.method(greeter.getClass(), "get()Ljava/lang/String;");
    Subscription breakpoint =
        events.breakpoint(get.start(), event -> members.add(event.frame().method()));
    equal(greeter.get(), "version one");
    breakpoint.close();
    members.add(classes.field(greeter.getClass(), "calls"));
    return new WeakReference<>(greeter.getClass());
  }

  public void changesModules() throws Exception {
    Modules modules = jvmti.modules();
    Module base = Object.class.getModule();
    Module own = getClass().getModule();
    Module logging = java.util.logging.Logger.class.getModule();
    that(modules.all().containsAll(List.of(base, own)) && modules.isModifiable(base), own);
    equal(modules.named(null, "java.util"), Optional.of(base));
    equal(modules.named(null, "no.such"), Optional.empty());
    Supplier<List<Boolean>> state =
        () ->
            List.of(
                logging.canRead(own),
                base.isExported("sun.nio.ch", own),
                base.isOpen("java.util", own),
                logging.canUse(Runnable.class));
    equal(state.get(), List.of(false, false, false, false));
    modules.addReads(logging, own);
    modules.addExports(base, "sun.nio.ch", own);
    modules.addOpens(base, "java.util", own);
    modules.addUses(logging, Runnable.class);
    equal(state.get(), List.of(true, true, true, true));
    refused(JvmtiError.ILLEGAL_ARGUMENT, () -> modules.addOpens(base, "no.such", own));
    modules.addProvides(base, RandomAccess.class, ArrayList.class);
    equal(java.util.ServiceLoader.load(RandomAccess.class).findFirst(), Optional.of(List.of()));
  }
}
