// What the rest of the library needs to know about how it was loaded.
#pragma once

#include <jvmti.h>

#define OLDEST_JDK 17

// The JVM that loaded the library. Set before any Java code of ours runs.
extern JavaVM *agent_vm;

// An environment for brief uses, which is opened once and kept: opening one later would undo what
// mount_events.c does. NULL if there is none.
jvmtiEnv *agent_spare_jvmti(void);
