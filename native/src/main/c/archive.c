// HotSpot exits, before it opens the library, if it is to write an archive and has -agentpath. It
// lets an -Xrun library be, and turns one without JVM_OnLoad into an ordinary agent. So `run` uses
// -Xrun, and JVM_OnLoad exists only in a JVM that writes an archive.
#include "archive.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "hotspot/flags.h"
#include "natives.h"

#define LIBRARY_PATH "sun.boot.library.path"

static bool bars_agent(bool writes) {
  static bool told;
  if (writes && !told) {
    told = true;
    fputs(
        "borescope: this JVM writes a CDS archive or an AOT cache, so it runs unrecorded; record"
        " a run that only uses one\n",
        stderr);
  }
  return writes;
}

// No flag shows that an archive of another release is being made again, so this asks the JDK.
static jboolean is_written(STATIC_NATIVE) {
  jclass cds = (*jni)->FindClass(jni, "jdk/internal/misc/CDS");
  jmethodID ask =
      cds == NULL ? NULL : (*jni)->GetStaticMethodID(jni, cds, "isDumpingArchive", "()Z");
  bool dumps = ask != NULL && (*jni)->CallStaticBooleanMethod(jni, cds, ask);
  (*jni)->ExceptionClear(jni);
  return dumps;
}

static const JNINativeMethod archive_methods[] = {{"isWritten", "()Z", is_written}};
BIND_NATIVES("dev/borescope/internal/agent/platform/SharedArchive", archive_methods);

bool archive_bars_agent(JNIEnv *jni) {
  return bars_agent(is_written(jni, NULL));
}

void archive_restore_library_path(jvmtiEnv *jvmti) {
  Dl_info library;
  char *path;
  if (!dladdr((void *)archive_restore_library_path, &library) ||
      (*jvmti)->GetSystemProperty(jvmti, LIBRARY_PATH, &path) != JVMTI_ERROR_NONE) {
    return;
  }
  const char *slash = strrchr(library.dli_fname, '/');
  size_t length = slash == NULL ? 0 : slash - library.dli_fname;
  for (char *entry = path; length > 0 && (entry = strchr(entry, ':')) != NULL; entry++) {
    if (strncmp(entry + 1, library.dli_fname, length) != 0) continue;
    const char *rest = entry + 1 + length;
    if (*rest == '\0' || *rest == ':') {
      memmove(entry, rest, strlen(rest) + 1);
      (*jvmti)->SetSystemProperty(jvmti, LIBRARY_PATH, path);
      break;
    }
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char *)path);
}

// On musl, which has no indirect functions, -Xrun is always an ordinary agent.
#ifdef __GLIBC__
typedef jint OnLoad(JavaVM *vm, char *options, void *reserved);

// Since JDK 18 no flag shows it.
static bool dumps_static_archive(void) {
  const char *const *arguments;
  for (int index = 0, count = vm_arguments(&arguments); index < count; index++) {
    if (strcmp(arguments[index], "-Xshare:dump") == 0) return true;
  }
  return false;
}

static bool flags_ask_for_archive(void) {
  const char *mode = vm_flag_text("AOTMode");
  return *vm_flag_text("ArchiveClassesAtExit") != '\0' || vm_flag_is_on("RecordDynamicDumpInfo") ||
         strcmp(mode, "record") == 0 || strcmp(mode, "create") == 0 ||
         vm_flag_is_on("DumpSharedSpaces") || dumps_static_archive();
}

static jint stay_out(JavaVM *vm UNUSED, char *options UNUSED, void *reserved UNUSED) {
  return JNI_OK;
}

// Nothing in the library refers to JVM_OnLoad, so this runs only in the JVM's call of dlsym.
__attribute__((used)) static OnLoad *resolve_on_load(void) {
  return bars_agent(flags_ask_for_archive()) ? stay_out : NULL;
}

JNIEXPORT OnLoad JVM_OnLoad __attribute__((ifunc("resolve_on_load")));
#endif
