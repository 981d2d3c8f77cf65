// The entry point of the library in the API's own jar, where a program's loader has the classes.
#include "agent.h"
#include "classes.h"
#include "hotspot/flags.h"
#include "jvmti/bridge.h"

JNIEXPORT void JNICALL Java_dev_borescope_internal_jvmti_Standalone_bind(JNIEnv *jni,
                                                                         jclass caller UNUSED,
                                                                         jclass type,
                                                                         jstring internal_name) {
  SCOPED char *name = text_of(jni, internal_name);
  if (name != NULL && (*jni)->GetJavaVM(jni, &agent_vm) == JNI_OK) classes_bind(jni, type, name);
}

NATIVE(jboolean, verifiesBootClasses, "()Z") {
  return vm_flag_is_on("BytecodeVerificationLocal");
}
