package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.ThreadIdentity;
import org.jspecify.annotations.Nullable;

/**
 * A sample as {@code samples.c} put it in the ring, less its frames.
 *
 * @param signals for CPU, {@link RawSamples} decodes them; for wall, zero means walked from
 *     outside; otherwise a token
 * @param virtual the virtual thread that the stack belongs to, if any
 * @param pin the method that pins that thread, if it waits on its carrier; otherwise empty
 */
public record RawSample(
    long nanoTime,
    int tid,
    int signals,
    @Nullable ThreadIdentity virtual,
    String pin,
    @Nullable RawContext context) {}
