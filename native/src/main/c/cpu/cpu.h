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

// The callers of frames that are whole.
Position cpu_caller_by_size(Position frame, intptr_t frame_bytes);
Position cpu_caller_by_link(Position frame);

InterpreterFrame cpu_interpreter_frame(Position frame);

// The JavaCallWrapper of the frame through which the JVM called Java.
uintptr_t cpu_call_wrapper(Position entry_frame);

// The return address of a JavaFrameAnchor that holds none itself.
uintptr_t cpu_anchor_pc(uintptr_t anchor_sp);

// Whether the interpreter is running the frame that the registers point to, and not on its way
// into or out of another. If so, also gives the register that caches the bytecode pointer.
bool cpu_interpreter_is_settled(const void *context, uintptr_t *live_bcp);

// Each of these guesses at the caller of the interrupted code.
MethodPart cpu_guess_from_compiled(const void *context, const struct Code *, Guesses *);
void cpu_guess_from_interpreter(const void *context, Guesses *);
void cpu_guess_from_dispatch(const void *context, Guesses *);
void cpu_guess_from_runtime(const void *context, const struct Code *, Guesses *);
