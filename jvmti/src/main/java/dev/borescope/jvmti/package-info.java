/**
 * All of JVMTI as a typed API, for agents that need no C.
 *
 * <pre>{@code
 * public final class Threadwatch implements JvmtiAgent {
 *   public void start(Jvmti jvmti, String options) {
 *     jvmti.events().subscribe(ThreadStart.class, event -> System.err.println(event.thread()));
 *   }
 * }
 * }</pre>
 *
 * <p>Name the class under {@code Borescope-Agent} in its jar's manifest, and run it with {@code
 * borescope run --agent threadwatch.jar -- java -jar app.jar}. From {@link
 * dev.borescope.jvmti.Jvmti} there is an interface for each topic.
 *
 * <h2>Rules that hold throughout</h2>
 *
 * <ul>
 *   <li>Each interface says in which phase, on which thread and with which capability its methods
 *       work, and a method says so where it differs.
 *   <li>A call that the JVM refuses throws {@link dev.borescope.jvmti.JvmtiException}. Any call can
 *       fail with {@code MUST_POSSESS_CAPABILITY}, whose message says how to get it; with {@code
 *       NOT_AVAILABLE} on a JDK that is too old for it; with {@code INVALID_ENVIRONMENT} once its
 *       environment is closed; and with {@code WRONG_PHASE} once the JVM has ended.
 *   <li>Nothing is null unless it is marked {@code @Nullable}.
 *   <li>Collections that are returned are unmodifiable snapshots.
 *   <li>Everything but a {@link dev.borescope.jvmti.Frame} is safe to share between threads.
 *   <li>Agents implement {@link dev.borescope.jvmti.JvmtiAgent}, {@link
 *       dev.borescope.jvmti.Listener} and {@link dev.borescope.jvmti.RawMonitor.Action}. The other
 *       interfaces may gain methods, and the enums constants.
 * </ul>
 */
package dev.borescope.jvmti;
