// Makes ahead of need what HotSpot would allocate to compile the agent's classes. Before it
// optimises a method it makes all the strings of its class, on the thread that called it, and the
// compilers make the class of any array type that they meet. In a full heap each attempt costs
// several collections. It is repeated again and again, or the method is never compiled.
#pragma once

#include <jvmti.h>

// Makes them, for good, for the classes loaded since the last call. Leaves no exception pending.
void constant_pools_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jobject own_loader);
