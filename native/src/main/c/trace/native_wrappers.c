// On x86-64 and AArch64, integers and pointers go in one sequence of registers and then on the
// stack, and the first eight floats in another. So a function that takes sixteen words and eight
// doubles can pass on any shorter list unchanged, with harmless junk after it.
#include "trace/native_wrappers.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "natives.h"
#include "trace/probe_calls.h"

// As in Box.
#define IS_STATIC 1

typedef intptr_t Word;

#define EIGHT(type, name)                                                             \
  type name##0, type name##1, type name##2, type name##3, type name##4, type name##5, \
      type name##6, type name##7
#define EIGHT_FROM(at) (at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5], (at)[6], (at)[7]
#define PARAMETERS EIGHT(Word, w), EIGHT(Word, s), EIGHT(double, d)

typedef struct {
  Word words[16];
  double reals[8];
} Arguments;

typedef union {
  Word word;
  double real;
} Raw;

// Sixteen wrappers a row. The last two rows return floats, which come back in another register.
// clang-format off
#define ROW(X, high)                                                                      \
  X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7) \
  X(high##8) X(high##9) X(high##a) X(high##b) X(high##c) X(high##d) X(high##e) X(high##f)
#define EACH_OF_WORD(X)                                                               \
  ROW(X, 0x0) ROW(X, 0x1) ROW(X, 0x2) ROW(X, 0x3) ROW(X, 0x4) ROW(X, 0x5) ROW(X, 0x6) \
  ROW(X, 0x7) ROW(X, 0x8) ROW(X, 0x9) ROW(X, 0xa) ROW(X, 0xb) ROW(X, 0xc) ROW(X, 0xd)
#define EACH_OF_REAL(X) ROW(X, 0xe) ROW(X, 0xf)
// clang-format on
#define FIRST_OF_REAL 0xe0
#define WRAPPERS 0x100

static Wrapping wrappings[WRAPPERS];

// The bits above a narrow value are undefined. Sets the type to one that a probe takes.
static jvalue widened(char *type, Raw raw) {
  char kind = *type;
  float single;
  memcpy(&single, &raw, sizeof single);
  *type = kind == 'L' || kind == '[' ? 'L' : kind == 'F' || kind == 'D' ? 'D' : 'J';
  switch (kind) {
    case 'F':
      return (jvalue){.d = single};
    case 'Z':
      return (jvalue){.j = (jboolean)raw.word != 0};
    case 'B':
      return (jvalue){.j = (jbyte)raw.word};
    case 'C':
      return (jvalue){.j = (jchar)raw.word};
    case 'S':
      return (jvalue){.j = (jshort)raw.word};
    case 'I':
      return (jvalue){.j = (jint)raw.word};
    default:
      return (jvalue){.j = raw.word};
  }
}

static jobject pass_arguments(JNIEnv *jni, jobject token, const char *descriptor,
                              const Arguments *given) {
  int word = 2, real = 0;
  for (const char *at = descriptor + 1; *at != ')' && token != NULL; at++) {
    char type = *at;
    Raw raw = type == 'F' || type == 'D' ? (Raw){.real = given->reals[real++]}
                                         : (Raw){.word = given->words[word++]};
    jvalue value = widened(&type, raw);
    token = probe_value(jni, token, type, value);
    at += strspn(at, "[");
    if (*at == 'L') at = strchr(at, ';');
  }
  return token;
}

static void pass_result(JNIEnv *jni, jobject token, char type, Raw result, jthrowable thrown) {
  if (thrown != NULL || type == 'V') {
    probe_exit(jni, token, thrown != NULL ? 'T' : 'V', (jvalue){.l = thrown});
  } else {
    jvalue value = widened(&type, result);
    probe_exit(jni, token, type, value);
  }
}

__attribute__((noinline)) static Raw forward(int index, const Arguments *given) {
  const Wrapping *it = &wrappings[index];
  const char *descriptor = it->probes->descriptor;
  JNIEnv *jni = (JNIEnv *)given->words[0];
  jint method = it->probes->method, role = it->probes->role, tracepoint = it->probes->tracepoint;
  jobject of_point = NULL, of_method = NULL;
  int saved_errno = errno;
  if (tracepoint != 0) {
    of_point =
        probe_commit(jni, pass_arguments(jni, probe_point(jni, tracepoint), descriptor, given));
  }
  if (method != 0) {
    jobject receiver = method & IS_STATIC ? NULL : (jobject)given->words[1];
    of_method = probe_begin(jni, method, receiver, role == MASKED);
    if (role >= WITH_VALUES) of_method = pass_arguments(jni, of_method, descriptor, given);
    of_method = probe_commit(jni, of_method);
  }
  errno = saved_errno;

#define CALL(type)                                                                        \
  ((type(*)(PARAMETERS))it->code)(EIGHT_FROM(given->words), EIGHT_FROM(given->words + 8), \
                                  EIGHT_FROM(given->reals))
  Raw result = index < FIRST_OF_REAL ? (Raw){.word = CALL(Word)} : (Raw){.real = CALL(double)};
  if (of_point == NULL && of_method == NULL) return result;

  saved_errno = errno;
  jthrowable thrown = (*jni)->ExceptionOccurred(jni);
  (*jni)->ExceptionClear(jni);
  pass_result(jni, of_method, role >= WITH_VALUES ? strchr(descriptor, ')')[1] : 'V', result,
              thrown);
  pass_result(jni, of_point, 'V', result, thrown);
  if (thrown != NULL) (*jni)->Throw(jni, thrown);
  errno = saved_errno;
  return result;
}

#define FORWARD(index) forward(index, &(Arguments){{EIGHT(, w), EIGHT(, s)}, {EIGHT(, d)}})
#define DEFINE_OF_WORD(index)               \
  static Word wrapper_##index(PARAMETERS) { \
    return FORWARD(index).word;             \
  }
#define DEFINE_OF_REAL(index)                 \
  static double wrapper_##index(PARAMETERS) { \
    return FORWARD(index).real;               \
  }
EACH_OF_WORD(DEFINE_OF_WORD)
EACH_OF_REAL(DEFINE_OF_REAL)

#define LIST(index) wrapper_##index,
static void *const wrappers[WRAPPERS] = {EACH_OF_WORD(LIST) EACH_OF_REAL(LIST)};

void *wrappers_take(NativeProbes *probes, jmethodID method, void *code) {
#if defined(__x86_64__) || defined(__aarch64__)
  bool is_real = strchr("FD", strchr(probes->descriptor, ')')[1]) != NULL;
  for (int at = is_real ? FIRST_OF_REAL : 0; at < (is_real ? WRAPPERS : FIRST_OF_REAL); at++) {
    Wrapping *it = &wrappings[at];
    if (it->probes == NULL) *it = (Wrapping){probes, method, code, wrappers[at]};
    if (it->method == method && it->code == code) return it->wrapper;
  }
#else
  (void)probes, (void)method, (void)code;
#endif
  return NULL;
}

bool wrappers_contain(const void *code) {
  for (int at = 0; at < WRAPPERS; at++) {
    if (wrappers[at] == code) return true;
  }
  return false;
}

const Wrapping *wrappers_at(int index) {
  for (int at = 0; at < WRAPPERS; at++) {
    if (wrappings[at].probes != NULL && index-- == 0) return &wrappings[at];
  }
  return NULL;
}
