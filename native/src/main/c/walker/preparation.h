// Makes the walker ready, once for all its users.
#pragma once

#include <jni.h>

// Returns NULL, or a phrase that says why this JVM cannot be walked. It takes the calling thread,
// or its carrier. Under -Xcheck:jni there is no fault guard, so only resting threads may be walked.
const char *walker_prepare(JNIEnv *jni, jobject current_thread);
