// HotSpot's -XX flags. Each call scans their table, so callers keep the answers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool vm_flag_exists(const char *name);

// The value of a boolean flag; false if there is none of that name.
bool vm_flag_is_on(const char *name);

// The value of a flag whose type is size_t; zero if there is none of that name.
size_t vm_flag_size(const char *name);

// The value of a flag whose type is a string; empty if it has none, or there is none of that name.
const char *vm_flag_text(const char *name);

// Whether the flag exists and nobody has set it: not the user, nor the JVM's ergonomics.
bool vm_flag_is_default(const char *name);

// The same as -XX:+NAME or -XX:-NAME. Few flags may change once the JVM has a second thread.
void vm_flag_set(const char *name, bool on);

// Sets a number that is never negative, and returns what it was; zero if there is no such flag.
int32_t vm_flag_exchange(const char *name, int32_t next);

// The JVM's options, with those from the environment and from files. Returns how many there are.
int vm_arguments(const char *const **arguments);

// The JDK's release, such as 21, or zero for JDK 8 and for a JVM that does not say.
int vm_release(void);
