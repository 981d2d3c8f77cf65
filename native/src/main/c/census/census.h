// Counts every allocation by its site, and follows each object until it dies.
#pragma once

#include <jni.h>

// Call at load. A thread adopts a sampling interval only after its next sample, and the compilers'
// flags must not change under them.
void census_prepare(JavaVM *vm);
