// The one instruction that may fault, which the handler knows by its address.
#include "cpu/aarch64/registers.h"

const CpuSupport cpu_support = CPU_ON_REQUEST;

#define INSTRUCTION_BYTES 4

__asm__(
    ".pushsection .text\n"
    ".globl load_word\n"
    ".hidden load_word\n"
    ".type load_word, %function\n"
    ".balign 16\n"
    "load_word:\n"
    "  ldr x0, [x0]\n"
    "  ret\n"
    ".size load_word, . - load_word\n"
    ".popsection\n");

bool cpu_skip_faulting_load(void *context) {
  if (MACHINE(context).pc != (uintptr_t)load_word) return false;
  MACHINE(context).regs[0] = 0;
  MACHINE(context).pc += INSTRUCTION_BYTES;
  return true;
}
