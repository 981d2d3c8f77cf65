// What the rest of the library needs to know about how it was loaded.
#pragma once

#include <jni.h>

// The JVM that loaded the library. Set before any Java code of ours runs.
extern JavaVM *agent_vm;
