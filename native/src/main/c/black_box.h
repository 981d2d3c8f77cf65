#pragma once

#include <stdbool.h>

// If the address is in the mapped recording, which someone has truncated, puts anonymous memory in
// its place so that the access can be tried again. Signal-safe.
bool black_box_absorbs_fault(const void *address);
