package dev.borescope.jvmti;

import java.util.Map;

/**
 * Counts the whole process's calls of the JNI functions that native code most often leaks through
 * or overuses, this API's own calls included. Closing the last counter restores the function table.
 */
public interface JniCallCounter extends Subscription {
  enum Function {
    FIND_CLASS,
    GET_METHOD_ID,
    GET_FIELD_ID,
    NEW_GLOBAL_REF,
    DELETE_GLOBAL_REF,
    NEW_WEAK_GLOBAL_REF,
    DELETE_WEAK_GLOBAL_REF,
    GET_STRING_UTF_CHARS,
    RELEASE_STRING_UTF_CHARS,
    GET_PRIMITIVE_ARRAY_CRITICAL,
    RELEASE_PRIMITIVE_ARRAY_CRITICAL
  }

  /** The calls since this counter was opened, up to its closing. Any phase, any thread. */
  Map<Function, Long> counts();
}
