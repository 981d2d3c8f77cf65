// Redirects the calls that loaded libraries make to a function of the C library's, by rewriting
// their tables of imports and the pointers to it that their data began with. The C library's calls
// to itself, and ours, are left alone.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { IN_EVERY_LIBRARY, ONLY_IN_LIBJVM, NOT_IN_LIBJVM } ImportScope;

typedef struct {
  const char *name;
  void *real, *hook;
  ImportScope scope;
} Import;

// Points imports at their hooks, or back. One that leads anywhere else, as to another profiler,
// stays. It may wait for a library that is being loaded. The library that has the first
// import's real function, such as the allocator, is left alone too.
void imports_redirect(const Import *imports, size_t count, bool (*wants_hooks)(void));

// False if a real function seems to be the program's. One that is not position-independent gives
// its own stubs as functions' addresses.
bool imports_can_be_redirected(const Import *imports, size_t count);
