/**
 * Reads heap dumps. Start with {@link dev.borescope.heap.HeapDump#open}:
 *
 * <pre>{@code
 * HeapDump dump = HeapDump.open(Path.of("app.hprof"));
 * dump.leakSuspects().forEach(System.out::println);
 * for (HeapClass carts : dump.classes("com.shop.Cart")) {
 *   carts.instances().forEach(cart -> System.out.println(cart.retainedBytes() + " " + cart.fields()));
 * }
 * }</pre>
 *
 * <p>An object retains what can be reached only through it. Weak and soft references count as
 * references for that. No argument or result is null unless it says so.
 */
package dev.borescope.heap;
