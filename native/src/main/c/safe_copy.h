// Reads memory that may be freed at any moment, through the kernel, for which a bad address is only
// an error. Unlike guard.h it needs no signal handler, but a copy costs five system calls.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// A pipe takes this much in one write, however small it is.
#define MAX_COPY_BYTES 4096

// False if any of it cannot be read.
bool copy_safely(void *to, uintptr_t from, ssize_t length);
