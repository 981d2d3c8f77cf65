// Lines of text on their way to the class JvmLog, from any thread.
#pragma once

#include <stddef.h>

#include "sampler/sampler.h"

// Queues a line, which has no newline. It is dropped, and counted, if there is no room.
void lines_add(const char *text, size_t length);

// The same, and says which stack it came from. Such stacks are limited to some hundreds a second.
void lines_add_with_stack(const char *text, size_t length, Position caller);
