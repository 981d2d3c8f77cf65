package dev.borescope.tests;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Lets a class's tests run two at a time, beside those of other such classes. They must share no
 * file or static state, and hold nothing to a wall clock. All other tests then run alone.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@Tag("shares-machine")
public @interface SharesMachine {}
