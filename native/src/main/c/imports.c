#include "imports.h"

#include <dlfcn.h>
#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent.h"
#include "natives.h"

#define MAX_TRIES 3

typedef struct {
  const Import *imports;
  size_t count;
  bool to_hooks;
  unsigned long long loads;  // How many libraries are known to be fully loaded.
} Change;

typedef struct {
  const struct dl_phdr_info *info;
  const Elf64_Sym *symbols;
  const char *names;
  uintptr_t protected_from, protected_to;  // Made read-only once it was relocated.
  bool is_libjvm;
  bool links_allocator;  // With RTLD_DEEPBIND, that is where its calls would go.
  bool has_other_allocator;
} Library;

static const Elf64_Phdr *segment_of(const struct dl_phdr_info *info, const void *address) {
  for (int index = 0; index < info->dlpi_phnum; index++) {
    const Elf64_Phdr *segment = &info->dlpi_phdr[index];
    uintptr_t offset = (uintptr_t)address - info->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) return segment;
  }
  return NULL;
}

static bool holds(const struct dl_phdr_info *info, const void *address) {
  return segment_of(info, address) != NULL;
}

static bool is_writable(const struct dl_phdr_info *info, const void *address) {
  const Elf64_Phdr *segment = segment_of(info, address);
  return segment != NULL && segment->p_flags & PF_W;
}

// The kernel adds zero to the word, which fails if the page is read-only.
static bool can_write_now(void **slot) {
  int unused = 0;
  return syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, slot,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

// Unless `old` is NULL, the slot must still hold that.
// A page keeps its protection. Another profiler may have made it writable, and counts on that.
static void store(const Library *library, void **slot, void *old, void *value) {
  uintptr_t page_size = getauxval(AT_PAGESZ), page = (uintptr_t)slot & -page_size;
  // The linker leaves a last, partial page writable.
  bool is_protected = page >= (library->protected_from & -page_size) &&
                      page < (library->protected_to & -page_size) && !can_write_now(slot);
  if (is_protected && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) return;
  if (old == NULL) {
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
  } else {
    __atomic_compare_exchange_n(slot, &old, value, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  }
  if (is_protected) mprotect((void *)page, page_size, PROT_READ);
}

static bool is_import(const Elf64_Rela *relocation) {
  switch (ELF64_R_TYPE(relocation->r_info)) {
#if defined(__x86_64__)
    case R_X86_64_JUMP_SLOT:
    case R_X86_64_GLOB_DAT:
#else
    case R_AARCH64_JUMP_SLOT:
    case R_AARCH64_GLOB_DAT:
#endif
      return true;
    default:
      return false;
  }
}

// A pointer among the library's data that began as a function's address, as in a table of
// callbacks.
static bool is_stored_pointer(const Elf64_Rela *relocation) {
#if defined(__x86_64__)
  bool is_address = ELF64_R_TYPE(relocation->r_info) == R_X86_64_64;
#else
  bool is_address = ELF64_R_TYPE(relocation->r_info) == R_AARCH64_ABS64;
#endif
  return is_address && relocation->r_addend == 0 && relocation->r_offset % sizeof(void *) == 0;
}

typedef void SlotVisitor(const Change *, Library *, const Import *, const Elf64_Sym *, void **slot);

// Until its first call, an import leads to the library's own stub.
static bool leads_to_real(const Library *library, const Import *import, void **slot) {
  return *slot == import->real || (holds(library->info, *slot) && !library->links_allocator);
}

// Hooking only some of a library's calls would give one allocator's blocks to another.
static void check_slot(const Change *change UNUSED, Library *library, const Import *import,
                       const Elf64_Sym *symbol, void **slot) {
  library->has_other_allocator |=
      import->scope == IN_EVERY_LIBRARY && *slot != import->hook &&
      (symbol->st_shndx != SHN_UNDEF || !leads_to_real(library, import, slot));
}

static void redirect_slot(const Change *change, Library *library, const Import *import,
                          const Elf64_Sym *symbol, void **slot) {
  bool is_due = change->to_hooks
                    ? leads_to_real(library, import, slot) &&
                          !(library->has_other_allocator && import->scope == IN_EVERY_LIBRARY)
                    : *slot == import->hook;
  if (is_due && symbol->st_shndx == SHN_UNDEF && is_writable(library->info, slot)) {
    store(library, slot, NULL, change->to_hooks ? import->hook : import->real);
  }
}

// The library may have put a function of its own there, and may do so at any moment.
static void redirect_pointer(const Change *change, Library *library, const Import *import,
                             const Elf64_Sym *symbol, void **slot) {
  if (change->to_hooks && library->has_other_allocator && import->scope == IN_EVERY_LIBRARY) return;
  void *old = change->to_hooks ? import->real : import->hook;
  if (*slot == old && symbol->st_shndx == SHN_UNDEF && is_writable(library->info, slot)) {
    store(library, slot, old, change->to_hooks ? import->hook : import->real);
  }
}

static void visit_table(const Change *change, Library *library, const Elf64_Rela *table,
                        size_t bytes, bool (*is_wanted)(const Elf64_Rela *), SlotVisitor *visitor) {
  for (size_t index = 0; table != NULL && index < bytes / sizeof *table; index++) {
    const Elf64_Sym *symbol = &library->symbols[ELF64_R_SYM(table[index].r_info)];
    if (!is_wanted(&table[index])) continue;
    for (const Import *it = change->imports; it < change->imports + change->count; it++) {
      if (it->scope != (library->is_libjvm ? NOT_IN_LIBJVM : ONLY_IN_LIBJVM) &&
          strcmp(library->names + symbol->st_name, it->name) == 0) {
        visitor(change, library, it, symbol,
                (void **)(library->info->dlpi_addr + table[index].r_offset));
      }
    }
  }
}

// glibc has added the library's base to such an entry, and musl has not.
static const void *address_in(const struct dl_phdr_info *info, uintptr_t entry) {
  return (const void *)(entry < info->dlpi_addr ? info->dlpi_addr + entry : entry);
}

static void redirect_library(const Change *change, Library *library, const Elf64_Dyn *first) {
  const Elf64_Rela *calls = NULL, *data = NULL;
  size_t call_bytes = 0, data_bytes = 0;
  for (const Elf64_Dyn *dynamic = first; dynamic->d_tag != DT_NULL; dynamic++) {
    const void *address = address_in(library->info, dynamic->d_un.d_ptr);
    if (dynamic->d_tag == DT_SYMTAB) library->symbols = address;
    if (dynamic->d_tag == DT_STRTAB) library->names = address;
    if (dynamic->d_tag == DT_JMPREL) calls = address;
    if (dynamic->d_tag == DT_RELA) data = address;
    if (dynamic->d_tag == DT_PLTRELSZ) call_bytes = dynamic->d_un.d_val;
    if (dynamic->d_tag == DT_RELASZ) data_bytes = dynamic->d_un.d_val;
  }
  if (library->symbols == NULL || library->names == NULL) return;
  for (const Elf64_Dyn *dynamic = first; dynamic->d_tag != DT_NULL; dynamic++) {
    library->links_allocator |= dynamic->d_tag == DT_NEEDED &&
                                strstr(library->names + dynamic->d_un.d_val, "alloc") != NULL;
  }
  visit_table(change, library, calls, call_bytes, is_import, check_slot);
  visit_table(change, library, data, data_bytes, is_import, check_slot);
  visit_table(change, library, calls, call_bytes, is_import, redirect_slot);
  visit_table(change, library, data, data_bytes, is_import, redirect_slot);
  visit_table(change, library, data, data_bytes, is_stored_pointer, redirect_pointer);
}

// The linker's list cannot change meanwhile. Returns 1 if it has since the loads were counted.
static int visit(struct dl_phdr_info *info, size_t size UNUSED, void *argument) {
  const Change *change = argument;
  if (info->dlpi_adds != change->loads) return 1;
  if (holds(info, visit) || holds(info, change->imports[0].real) || holds(info, dl_iterate_phdr) ||
      info->dlpi_addr == getauxval(AT_BASE)) {
    return 0;
  }
  Library library = {.info = info, .is_libjvm = holds(info, (*agent_vm)->GetEnv)};
  const Elf64_Dyn *dynamic = NULL;
  for (int index = 0; index < info->dlpi_phnum; index++) {
    const Elf64_Phdr *segment = &info->dlpi_phdr[index];
    uintptr_t start = info->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_DYNAMIC) dynamic = (const Elf64_Dyn *)start;
    if (segment->p_type == PT_GNU_RELRO) {
      library.protected_from = start;
      library.protected_to = start + segment->p_memsz;
    }
  }
  if (dynamic != NULL) redirect_library(change, &library, dynamic);
  return 0;
}

static int count_loads(struct dl_phdr_info *info, size_t size UNUSED, void *loads) {
  *(unsigned long long *)loads = info->dlpi_adds;
  return 1;
}

void imports_redirect(const Import *imports, size_t count, bool (*wants_hooks)(void)) {
  // Two changes of one page's protection must not overlap.
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  Change change = {imports, count, false, 0};
  for (int tries = 0, overtaken = 1; overtaken && tries < MAX_TRIES; tries++) {
    dl_iterate_phdr(count_loads, &change.loads);
    // A library is listed before it is relocated. This waits for the linker to finish with those.
    void *program = dlopen(NULL, RTLD_LAZY);
    if (program != NULL) dlclose(program);
    pthread_mutex_lock(&lock);
    change.to_hooks = wants_hooks();
    overtaken = dl_iterate_phdr(visit, &change);
    pthread_mutex_unlock(&lock);
  }
}

// The program comes first in the list.
static int find_in_program(struct dl_phdr_info *info, size_t size UNUSED, void *argument) {
  const Change *change = argument;
  for (size_t index = 0; index < change->count; index++) {
    if (holds(info, change->imports[index].real)) return -1;
  }
  return 1;
}

bool imports_can_be_redirected(const Import *imports, size_t count) {
  return dl_iterate_phdr(find_in_program, &(Change){imports, count, false, 0}) > 0;
}
