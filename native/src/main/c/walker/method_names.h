// Copies a method's names into the ring the first time that it is seen. They are copied while the
// method is on the stack, so they survive its class, and no jmethodID is needed. Signal-safe.
#pragma once

#include "hotspot/methods.h"
#include "walker/walker.h"

// Gives the method's key. WALK_COMPLETE means that its names precede any later record.
Outcome method_names_publish(const MethodParts *parts, uint64_t *key);
