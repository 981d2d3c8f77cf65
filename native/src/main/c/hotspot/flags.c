#include "hotspot/flags.h"

#include <string.h>

#include "hotspot/vm_structs.h"

// The bits of JVMFlag::_flags that say who set it. Zero means nobody.
#define ORIGIN_MASK 0xF

// The address of a member of the flag's entry, or NULL.
static void *member_of(const char *name, const char *member) {
  intptr_t flags = vm_field("JVMFlag", "flags"), count = vm_field("JVMFlag", "numFlags");
  intptr_t name_field = vm_field("JVMFlag", "_name"), wanted = vm_field("JVMFlag", member);
  intptr_t size = vm_size_of("JVMFlag");
  if (flags == VM_ABSENT || count == VM_ABSENT || name_field == VM_ABSENT || wanted == VM_ABSENT ||
      size == VM_ABSENT) {
    return NULL;
  }
  for (size_t index = 0; index < *(const size_t *)count; index++) {
    uintptr_t flag = *(const uintptr_t *)flags + index * size;
    const char *flag_name = *(const char *const *)(flag + name_field);
    if (flag_name != NULL && strcmp(flag_name, name) == 0) return (void *)(flag + wanted);
  }
  return NULL;
}

static void *value_of(const char *name) {
  void **address = member_of(name, "_addr");
  return address == NULL ? NULL : *address;
}

bool vm_flag_exists(const char *name) {
  return value_of(name) != NULL;
}

bool vm_flag_is_on(const char *name) {
  const bool *value = value_of(name);
  return value != NULL && *value;
}

size_t vm_flag_size(const char *name) {
  const size_t *value = value_of(name);
  return value == NULL ? 0 : *value;
}

const char *vm_flag_text(const char *name) {
  const char *const *value = value_of(name);
  return value == NULL || *value == NULL ? "" : *value;
}

bool vm_flag_is_default(const char *name) {
  const int *bits = member_of(name, "_flags");
  return bits != NULL && (*bits & ORIGIN_MASK) == 0;
}

void vm_flag_set(const char *name, bool on) {
  bool *value = value_of(name);
  if (value != NULL) *value = on;
}

int32_t vm_flag_exchange(const char *name, int32_t next) {
  // On a little-endian CPU this is also the low half of an intx.
  int32_t *value = value_of(name);
  int32_t before = value == NULL ? 0 : *value;
  if (value != NULL) *value = next;
  return before;
}

int vm_arguments(const char *const **arguments) {
  intptr_t array = vm_field("Arguments", "_jvm_args_array");
  intptr_t count = vm_field("Arguments", "_num_jvm_args");
  if (array == VM_ABSENT || count == VM_ABSENT) return 0;
  *arguments = *(const char *const *const *)array;
  return *(const int *)count;
}

int vm_release(void) {
  // JDK 8 calls this type Flag, and gives HotSpot's own number, 25, as its major version.
  if (vm_size_of("JVMFlag") == VM_ABSENT) return 0;
  intptr_t release = vm_field("Abstract_VM_Version", "_vm_major_version");
  return release == VM_ABSENT ? 0 : *(const int *)release;
}
