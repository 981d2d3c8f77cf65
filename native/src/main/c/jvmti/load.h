// What the options need done at load, when no Java can run yet.
#pragma once

#include <jvmti.h>
#include <stdbool.h>

// Whether one of the options is this one, apart from blanks and letter case.
bool load_has_option(const char *options, const char *wanted);

// Reads the manifest of each agent=JAR among the options. It reports nothing: Java reads the same
// manifests later, and says what is wrong with them.
void load_prepare_agents(jvmtiEnv *jvmti, const char *options);

// If the options are capabilities=NAME,..., lets any later environment have those and returns true.
bool load_only_capabilities(JavaVM *vm, const char *options);
