// Loads the library with every symbol bound, as a JVM would, and makes it run a little.
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>

// What Agent_OnAttach answers where there is no HotSpot.
#define JVM_TOO_OLD (-17)

int main(int count, char **arguments) {
  void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  jint (*attach)(JavaVM *, char *, void *) = library ? dlsym(library, "Agent_OnAttach") : NULL;
  if (attach == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  JavaVM vm = &(struct JNIInvokeInterface_){0};
  // The fault guard finds the C library's own sigaction in this way.
  void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  return libc == NULL || dlsym(libc, "sigaction") == NULL || attach(&vm, "", NULL) != JVM_TOO_OLD;
}
