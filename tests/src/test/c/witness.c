// An agent that notes, in witness.txt, each JVMTI function that later agents call and each event
// that they enable. HotSpot's own trace will not do: it ends when any environment is disposed.
#include <jvmti.h>
#include <stdio.h>

#define SLOTS 200
#define SET_EVENT_NOTIFICATION_MODE 2

// On 64-bit Linux, these parameters cover every register that a JVMTI function reads.
typedef long Function(long, long, long, long, long, long, double);

static Function *const *real;
static const struct JNIInvokeInterface_ *real_vm;
static struct JNIInvokeInterface_ witness_vm;
static FILE *notes;

static void note(int number, long mode, long event) {
  static char seen[SLOTS + 1];
  if (!seen[number]) fprintf(notes, "function %d\n", number);
  seen[number] = 1;
  if (number == SET_EVENT_NOTIFICATION_MODE && (int)mode == JVMTI_ENABLE) {
    fprintf(notes, "event %d\n", (int)event);
  }
}

// The slot is written as 1 and three digits, since a leading zero would make it octal.
#define DEFINE(n)                                                                  \
  static long slot_##n(long a, long b, long c, long d, long e, long f, double x) { \
    note(n - 1000 + 1, b, c);                                                      \
    return real[n - 1000](a, b, c, d, e, f, x);                                    \
  }
#define NAME(n) slot_##n,
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define FIFTY(X, n, a, b, c, d, e) TEN(X, n##a) TEN(X, n##b) TEN(X, n##c) TEN(X, n##d) TEN(X, n##e)
#define HUNDRED(X, n) FIFTY(X, n, 0, 1, 2, 3, 4) FIFTY(X, n, 5, 6, 7, 8, 9)

HUNDRED(DEFINE, 10)
HUNDRED(DEFINE, 11)
static Function *const table[SLOTS] = {HUNDRED(NAME, 10) HUNDRED(NAME, 11)};

static jint JNICALL get_env(JavaVM *vm, void **env, jint version) {
  jint result = real_vm->GetEnv(vm, env, version);
  if (result == JNI_OK && (version & JVMTI_VERSION_INTERFACE_JVMTI)) {
    Function *const **functions = *env;
    real = *functions;
    *functions = table;
  }
  return result;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  notes = fopen("witness.txt", "w");
  real_vm = *vm;
  witness_vm = *real_vm;
  witness_vm.GetEnv = get_env;
  *vm = &witness_vm;
  return notes == NULL ? JNI_ERR : JNI_OK;
}
