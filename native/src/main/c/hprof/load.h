// What the library does at load when its file is called libhprof.so.
#pragma once

#include <jni.h>
#include <stdbool.h>

bool hprof_is_selected(void);

// Returns the options, with those of the environment appended, or NULL if there is no memory.
// A second call ends the process, as HPROF did.
char *hprof_load(JavaVM *vm, const char *options);
