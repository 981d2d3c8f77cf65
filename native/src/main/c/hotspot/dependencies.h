// JDK 17 and 21 note which compiled code has inlined a method only once they expect classes to
// change. If that was not from the start, the first change discards all compiled code.
#pragma once

#include <stdbool.h>

// Makes the JVM note them from the start. Only for use at load, with agent_vm set.
void dependencies_record_all(bool may_use_jvmti);

// Whether a change to a class is known to discard only the code that depends on it.
bool dependencies_are_recorded(void);

// Call before opening a JVMTI environment in a running JVM.
void dependencies_before_jvmti(void);
