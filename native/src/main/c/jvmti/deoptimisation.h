// HotSpot samples the objects that it allocates while deoptimising a frame. If Java ran then and
// deoptimised a frame of its own, that would erase the first one's state and crash the JVM.
#pragma once

#include <jni.h>
#include <stdbool.h>

// Valid only on a JVM for which Calls.canSeeDeoptimisation is true.
bool deoptimisation_in_progress(JNIEnv *jni);
