// Gives the JVM's log an output that is no file. While the JVM opens it, its calls of fopen come
// here, and it gets a stream that calls us. So no pause waits for a disk, and there is no
// descriptor that an application could close and use again. The class JvmLog documents the natives.
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "control/control.h"
#include "imports.h"
#include "natives.h"
#include "vitals/lines.h"

// A path that nothing can have.
#define NAME "/dev/null/borescope"
#define OUTPUT "VM.log output=file=" NAME
#define DISCARDED "made not entrant"
// Warming up discards each method's code a few times.
#define USUAL_DISCARDS 5
#define USUAL "[usual]"
#define METHOD_SLOTS 4096

static _Atomic bool is_opening, is_open, keeps_usual_discards;

static const char *find(const char *line, size_t length, const char *part) {
  return memmem(line, length, part, strlen(part));
}

// Counts a discard of the method that a line names. One that shares its slot starts it afresh.
static bool is_discarded_often(const char *line, size_t length) {
  static struct { uint32_t hash, count; } methods[METHOD_SLOTS];
  const char *at = find(line, length, "::");
  if (at == NULL) return false;
  while (at > line && at[-1] != ' ') at--;
  uint32_t hash = 0;
  for (; at < line + length && *at != ' '; at++) hash = 31 * hash + *at;
  uint32_t slot = hash % METHOD_SLOTS;
  if (methods[slot].hash != hash) methods[slot].count = 0;
  methods[slot].hash = hash;
  return ++methods[slot].count > USUAL_DISCARDS;
}

// The JVM flushes after each line, on the thread that logs it and with the stream locked.
static ssize_t on_write(void *cookie UNUSED, const char *text, size_t size) {
  for (const char *line = text, *end; (end = memchr(line, '\n', text + size - line));
       line = end + 1) {
    size_t length = end - line;
    if (!find(line, length, "][jit")) {
      lines_add(line, length);
    } else if (!find(line, length, DISCARDED)) {
      continue;
    } else if (is_discarded_often(line, length)) {
      lines_add_with_stack(line, length, CALLER);
    } else if (keeps_usual_discards) {
      char marked[512];
      snprintf(marked, sizeof marked, USUAL "%.*s", (int)length, line);
      lines_add(marked, strlen(marked));
    }
  }
  return size;
}

static FILE *on_fopen(const char *path, const char *mode) {
  if (strcmp(path, NAME) != 0) return fopen(path, mode);
  FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = on_write});
  is_open = stream != NULL;
  return stream;
}

static const Import imports[] = {
    {"fopen", fopen, on_fopen, ONLY_IN_LIBJVM},
    {"fopen64", fopen, on_fopen, ONLY_IN_LIBJVM},
};

static bool wants_hooks(void) {
  return is_opening;
}

static void redirect(bool on) {
  is_opening = on;
  imports_redirect(imports, LENGTH_OF(imports), wants_hooks);
}

static jboolean open_log(STATIC_NATIVE) {
  if (!imports_can_be_redirected(imports, LENGTH_OF(imports))) return false;
  redirect(true);
  control_diagnose(jni, OUTPUT
                   " output_options=filecount=0 decorators=timenanos,tags"
                   " what=safepoint=info,gc=info,jit+compilation=debug");
  redirect(false);
  return is_open;
}

static void close_log(STATIC_NATIVE) {
  if (!is_open) return;
  // If someone has removed the output, the JVM opens it again first.
  redirect(true);
  control_diagnose(jni, OUTPUT " what=all=off");
  redirect(false);
  is_open = false;
}

static jstring diagnose(STATIC_NATIVE, jstring command) {
  char text[64] = {0};
  (*jni)->GetStringUTFRegion(jni, command, 0, (*jni)->GetStringLength(jni, command), text);
  return control_diagnose(jni, text);
}

static void keep_usual_discards(STATIC_NATIVE, jboolean on) {
  keeps_usual_discards = on;
}

static const JNINativeMethod log_methods[] = {
    {"keepUsualDiscards", "(Z)V", keep_usual_discards},
    {"open", "()Z", open_log},
    {"close", "()V", close_log},
    {"diagnose", "(Ljava/lang/String;)Ljava/lang/String;", diagnose},
};

BIND_NATIVES("dev/borescope/internal/agent/vitals/JvmLog", log_methods);
