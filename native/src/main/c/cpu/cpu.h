// What the stack walker needs from each kind of CPU. A folder beside this file supplies it.
// Everything here is signal-safe, and a context is the third argument of a signal handler.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define WORD ((intptr_t)sizeof(uintptr_t))

// A place in a stack. The stack pointer is the frame's own, before any callee extended it.
typedef struct {
  uintptr_t pc, sp, fp;
} Position;

// An interrupted frame may be half built or half gone, so its caller is known only as guesses.
// The walker takes the first from which it reaches the thread's root.
typedef struct {
  Position at[12];
  int count;
} Guesses;

typedef enum { IN_PROLOGUE, IN_BODY, IN_EPILOGUE } MethodPart;

typedef struct {
  uintptr_t method, bcp;
  Position caller;
} InterpreterFrame;

// In words from an interpreted frame's frame pointer. The monitors lie below the last.
typedef struct {
  int sender_sp, last_sp, method, locals, bcp, monitors;
} InterpreterSlots;
extern const InterpreterSlots cpu_interpreter_slots;

// The numbers by which .eh_frame knows the registers of a Position.
typedef struct {
  uint64_t sp, fp;
} DwarfRegisters;
extern const DwarfRegisters cpu_dwarf_registers;

// The number by which perf events know the pc.
extern const int cpu_perf_pc_register;

// Whether generational ZGC lays out its references as zgc.c reads them.
extern const bool cpu_has_known_zgc_colours;

struct Code;

// A walker that has run only under emulation is not one to start unasked.
typedef enum { CPU_UNKNOWN, CPU_ON_REQUEST, CPU_SUPPORTED } CpuSupport;
extern const CpuSupport cpu_support;

// Reads an aligned word, or gives zero if that faults.
uintptr_t load_word(uintptr_t address);

static inline uintptr_t load_slot(uintptr_t base, intptr_t slot) {
  return base % WORD == 0 ? load_word(base + slot * WORD) : 0;
}

// If the context is a fault inside load_word, makes it return zero.
bool cpu_skip_faulting_load(void *context);

// When two signals arrive together, as timers' do on a tick, the second interrupts the first one's
// handler before it has begun. Returns the context of the code that was really running.
const void *cpu_outermost_context(const void *context);

Position cpu_interrupted_at(const void *context);
void cpu_set_interrupted_at(void *context, Position at);

// The register in which a leaf keeps its return address; zero on a CPU that has none.
uintptr_t cpu_link_register(const void *context);

// The context that a signal's handler returns to, by the stack pointer after that return.
const void *cpu_signal_context(uintptr_t sp);

// A return address that is stored at an address, without any signature.
uintptr_t cpu_return_address(uintptr_t slot);

// Whether a return address follows a direct call of code that begins shortly before pc.
bool cpu_is_call_of(uintptr_t return_address, uintptr_t pc);

// From JDK 21 a call is followed by a marker for virtual threads, which belongs to it.
uintptr_t cpu_end_of_call(uintptr_t return_address);

// The callers of frames that are whole.
Position cpu_caller_by_size(Position frame, intptr_t frame_bytes);
Position cpu_caller_by_link(Position frame);

InterpreterFrame cpu_interpreter_frame(Position frame);

// The JavaCallWrapper of the frame through which the JVM called Java.
uintptr_t cpu_call_wrapper(Position entry_frame);

// Whether the interpreter is running the frame that the registers point to, and not on its way
// into or out of another. If so, also gives the register that caches the bytecode pointer.
bool cpu_interpreter_is_settled(const void *context, uintptr_t *live_bcp);

// Compiled code saves registers below its frame around the call of a collector's barrier.
void cpu_guess_from_barrier(Position caller, Guesses *);

// Each of these guesses at the caller of the interrupted code.
MethodPart cpu_guess_from_compiled(const void *context, const struct Code *, Guesses *);
void cpu_guess_from_interpreter(const void *context, Guesses *);
void cpu_guess_from_dispatch(const void *context, Guesses *);
void cpu_guess_from_runtime(const void *context, const struct Code *, Guesses *);

// A safepoint's stub is reached with no call, so any return address that a search finds is an older
// one. This gives the certain caller or none. poll_pc is the JVM's note of the place, or zero.
void cpu_guess_from_safepoint(const void *context, const struct Code *, uintptr_t poll_pc,
                              Guesses *);
