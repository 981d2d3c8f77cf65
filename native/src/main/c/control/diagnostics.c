// Runs the JVM's diagnostic commands, those of jcmd, with no class loaded and no Java run. So the
// command can ask how much room is left before the agent takes any.
#include <string.h>

#include "control/control.h"
#include "hotspot/dependencies.h"
#include "hotspot/libjvm.h"
#include "natives.h"

// One command of our own, as the class Protocol has it.
#define PROBES "Borescope.probes"

typedef jstring ExecuteFunction(JNIEnv *, jstring);
typedef ExecuteFunction **GetManagementFunction(jint version);

// The place of ExecuteDiagnosticCommand in each version of jmm.h's table, which a JDK does not
// ship. A JVM gives out its table only for its own version.
static const struct {
  jint version;
  int slot;
} tables[] = {{0x20030000, 38}, {0x20040000, 39}, {0x20050000, 39}};

static ExecuteFunction *find_execute(void) {
  GetManagementFunction *get = libjvm_symbol("JVM_GetManagement");
  for (size_t at = 0; get != NULL && at < LENGTH_OF(tables); at++) {
    ExecuteFunction **table = get(tables[at].version);
    if (table != NULL) return table[tables[at].slot];
  }
  return NULL;
}

jstring control_diagnose(JNIEnv *jni, const char *command) {
  if (strcmp(command, PROBES) == 0) {
    return (*jni)->NewStringUTF(jni, dependencies_are_recorded() ? "cheap" : "");
  }
  ExecuteFunction *execute = find_execute();
  jstring text = execute == NULL ? NULL : (*jni)->NewStringUTF(jni, command);
  jstring answer = text == NULL ? NULL : execute(jni, text);
  return (*jni)->ExceptionCheck(jni) ? NULL : answer;
}
