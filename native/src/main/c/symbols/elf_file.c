#include "symbols/elf_file.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guard.h"
#include "natives.h"

#define MAX_SECTIONS 256
#define MAX_NOTE_BYTES 256
#define MAX_FILE_BYTES (4ULL << 30)

// Some linkers put the symbols after the table of sections. The mapping may pass the file's end.
#define BYTES_AFTER_SECTIONS (256 << 20)

#define SYSTEM_DEBUG_FILES "/usr/lib/debug/.build-id"

// MREMAP_DONTUNMAP and MADV_POPULATE_READ, from Linux 5.14. Older headers lack them.
#define REMAP_AND_KEEP 4
#define FAULT_IN 22

typedef struct {
  Elf64_Shdr all[MAX_SECTIONS];
  Elf64_Ehdr header;
} Sections;

static size_t aligned(size_t length) {
  return (length + 3) & ~(size_t)3;
}

static void read_build_id(const uint8_t *notes, size_t length, char *hex) {
  Elf64_Nhdr note;
  for (size_t at = 0, end; at + sizeof note <= length; at = end) {
    memcpy(&note, notes + at, sizeof note);
    size_t content = at + sizeof note + aligned(note.n_namesz);
    end = content + aligned(note.n_descsz);
    if (end > length || note.n_type != NT_GNU_BUILD_ID || note.n_descsz > BUILD_ID_CHARS / 2)
      continue;
    // This runs for each function that is named, and sprintf would take a tenth of that time.
    for (size_t digit = 0; digit < 2 * note.n_descsz; digit++) {
      hex[digit] = "0123456789abcdef"[notes[content + digit / 2] >> (digit % 2 ? 0 : 4) & 0xF];
    }
    hex[2 * note.n_descsz] = '\0';
  }
}

// Zero if the library does not hold the address, or lacks a readable segment with its headers.
static uintptr_t headers_if_holds(const struct dl_phdr_info *info, uintptr_t pc,
                                  bool *is_writable) {
  uintptr_t headers = 0;
  bool holds = false;
  for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    if (part->p_type != PT_LOAD) continue;
    holds |= pc - (info->dlpi_addr + part->p_vaddr) < part->p_memsz;
    if (part->p_offset == 0 && part->p_flags & PF_R) {
      headers = info->dlpi_addr + part->p_vaddr;
      *is_writable = part->p_flags & PF_W;
    }
  }
  return holds ? headers : 0;
}

// This and the next run under the dynamic linker's lock, so the library cannot be unloaded
// meanwhile.
static int copy_if_holds(struct dl_phdr_info *info, size_t size UNUSED, void *result) {
  Library *library = result;
  bool is_writable;
  uintptr_t headers = headers_if_holds(info, library->pc, &is_writable);
  if (headers == 0) return 0;
  library->bias = info->dlpi_addr;
  snprintf(library->path, sizeof library->path, "%s", info->dlpi_name);
  memcpy(library->identity, (const void *)headers, IDENTITY_BYTES);
  for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    if (part->p_type == PT_NOTE && part->p_vaddr != 0) {
      read_build_id((const uint8_t *)(info->dlpi_addr + part->p_vaddr), part->p_filesz,
                    library->build_id);
    }
  }
  return 1;
}

// Only a privileged process may open a deleted file through /proc, but any may extend a mapping of
// it. So the first page is mapped a second time. That moves its page table entry, and the page
// comes back from the file unchanged, since nothing can have written it.
static int map_again_if_holds(struct dl_phdr_info *info, size_t size UNUSED, void *result) {
  ElfFile *file = result;
  bool is_writable;
  uintptr_t headers = headers_if_holds(info, file->memory, &is_writable);
  if (headers == 0) return 0;
  const Elf64_Ehdr *header = (const void *)headers;
  file->size = header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr);
  file->memory = headers;
  if (headers == getauxval(AT_SYSINFO_EHDR)) return 1;
  file->size += BYTES_AFTER_SECTIONS;
  long page = sysconf(_SC_PAGESIZE);
  long copy = is_writable || file->size > MAX_FILE_BYTES
                  ? -1
                  : syscall(SYS_mremap, headers, page, page, MREMAP_MAYMOVE | REMAP_AND_KEEP, 0L);
  long whole = copy == -1 ? -1 : syscall(SYS_mremap, copy, page, file->size, MREMAP_MAYMOVE, 0L);
  if (copy != -1 && whole == -1) munmap((void *)copy, page);
  file->memory = whole;
  file->is_own_mapping = whole != -1;
  return whole == -1 ? -1 : 1;
}

bool library_find(uintptr_t pc, Library *library) {
  library->pc = pc;
  library->build_id[0] = '\0';
  return dl_iterate_phdr(copy_if_holds, library) == 1;
}

size_t elf_read(const ElfFile *file, void *into, size_t length, uint64_t offset) {
  if (file->descriptor >= 0) {
    ssize_t count = pread(file->descriptor, into, length, offset);
    return count < 0 ? 0 : count;
  }
  size_t count = offset >= file->size           ? 0
                 : file->size - offset < length ? file->size - offset
                                                : length;
  uintptr_t begin = file->memory + offset, page = begin & -sysconf(_SC_PAGESIZE);
  // What runs past the file's end is cut to its first page.
  if (file->is_own_mapping && madvise((void *)page, begin + count - page, FAULT_IN) != 0) {
    uintptr_t rest = page + sysconf(_SC_PAGESIZE) - begin;
    if (count > rest) count = rest;
    if (madvise((void *)page, 1, FAULT_IN) != 0) count = 0;
  }
  for (size_t at = 0; at < count; at++) ((uint8_t *)into)[at] = load_u8(file->memory + offset + at);
  return count;
}

static bool read_all(const ElfFile *file, void *into, size_t length, uint64_t offset) {
  return elf_read(file, into, length, offset) == length;
}

static bool open_path(const char *path, ElfFile *file) {
  *file = (ElfFile){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  return file->descriptor >= 0;
}

void elf_close(const ElfFile *file) {
  if (file->descriptor >= 0) close(file->descriptor);
  if (file->is_own_mapping) munmap((void *)file->memory, file->size);
}

// A file that was replaced since it was loaded, as by an upgrade, would give wrong names.
static bool close_unless_as_loaded(const Library *library, const ElfFile *file) {
  char identity[IDENTITY_BYTES];
  if (read_all(file, identity, sizeof identity, 0) &&
      memcmp(identity, library->identity, sizeof identity) == 0) {
    return true;
  }
  elf_close(file);
  return false;
}

bool elf_open(const Library *library, bool has_guard, ElfFile *file) {
  const char *path = library->path[0] == '\0' ? "/proc/self/exe" : library->path;
  if (open_path(path, file) && close_unless_as_loaded(library, file)) return true;
  *file = (ElfFile){.descriptor = -1, .memory = library->pc};
  return has_guard && dl_iterate_phdr(map_again_if_holds, file) == 1 &&
         close_unless_as_loaded(library, file);
}

static bool read_sections(const ElfFile *file, Sections *sections) {
  Elf64_Ehdr *header = &sections->header;
  return read_all(file, header, sizeof *header, 0) && header->e_shnum <= MAX_SECTIONS &&
         read_all(file, sections->all, header->e_shnum * sizeof(Elf64_Shdr), header->e_shoff);
}

bool elf_find_symbols(const ElfFile *file, Elf64_Shdr *symbols, uint64_t *names_offset) {
  Sections sections;
  if (!read_sections(file, &sections)) return false;
  const Elf64_Shdr *best = NULL, *end = sections.all + sections.header.e_shnum;
  for (const Elf64_Shdr *section = sections.all; section < end; section++) {
    if (section->sh_type == SHT_SYMTAB || (section->sh_type == SHT_DYNSYM && !best)) best = section;
  }
  if (best == NULL || best->sh_link >= sections.header.e_shnum) return false;
  *symbols = *best;
  *names_offset = sections.all[best->sh_link].sh_offset;
  return true;
}

static bool open_if_same_build(const Library *library, const char *path, ElfFile *file) {
  Sections sections;
  char build_id[BUILD_ID_CHARS + 1] = "";
  if (!open_path(path, file)) return false;
  int count = read_sections(file, &sections) ? sections.header.e_shnum : 0;
  for (const Elf64_Shdr *section = sections.all; section < sections.all + count; section++) {
    uint8_t notes[MAX_NOTE_BYTES];
    if (section->sh_type == SHT_NOTE && section->sh_size <= sizeof notes) {
      read_build_id(notes, elf_read(file, notes, section->sh_size, section->sh_offset), build_id);
    }
  }
  if (strcmp(build_id, library->build_id) == 0) return true;
  elf_close(file);
  return false;
}

static bool read_debug_link(const ElfFile *file, char link[static NAME_MAX + 1]) {
  const char wanted[] = ".gnu_debuglink";
  Sections sections;
  if (!read_sections(file, &sections) || sections.header.e_shstrndx >= sections.header.e_shnum) {
    return false;
  }
  uint64_t names = sections.all[sections.header.e_shstrndx].sh_offset;
  for (int index = 0; index < sections.header.e_shnum; index++) {
    char name[sizeof wanted];
    if (read_all(file, name, sizeof name, names + sections.all[index].sh_name) &&
        memcmp(name, wanted, sizeof name) == 0) {
      link[elf_read(file, link, NAME_MAX, sections.all[index].sh_offset)] = '\0';
      return true;
    }
  }
  return false;
}

bool elf_open_debug_file(const Library *library, const ElfFile *own, ElfFile *file) {
  const char *id = library->build_id, *slash = strrchr(library->path, '/');
  char path[PATH_MAX + NAME_MAX + 1], link[NAME_MAX + 1];
  if (strlen(id) < 4) return false;
  snprintf(path, sizeof path, SYSTEM_DEBUG_FILES "/%.2s/%s.debug", id, id + 2);
  if (open_if_same_build(library, path, file)) return true;
  if (own == NULL || slash == NULL || !read_debug_link(own, link)) return false;
  snprintf(path, sizeof path, "%.*s/%s", (int)(slash - library->path), library->path, link);
  return open_if_same_build(library, path, file);
}
