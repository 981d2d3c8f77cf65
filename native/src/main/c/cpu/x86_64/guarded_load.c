// The one instruction that may fault. The handler knows it by its address, so the guard needs no
// thread-local state and no longjmp.
#include "cpu/x86_64/registers.h"

const CpuSupport cpu_support = CPU_SUPPORTED;

extern const char load_word_return[] __attribute__((visibility("hidden")));

__asm__(
    ".pushsection .text\n"
    ".globl load_word\n"
    ".hidden load_word\n"
    ".type load_word, @function\n"
    ".balign 16\n"
    "load_word:\n"
    "  mov (%rdi), %rax\n"
    "load_word_return:\n"
    "  ret\n"
    ".size load_word, . - load_word\n"
    ".popsection\n");

bool cpu_skip_faulting_load(void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (registers[REG_RIP] != (greg_t)load_word) return false;
  registers[REG_RAX] = 0;
  registers[REG_RIP] = (greg_t)load_word_return;
  return true;
}
