// The native method of OddThreads.
#include <jni.h>
#include <pthread.h>

static void *attach(void *argument) {
  JavaVM *vm = argument;
  JNIEnv *jni;
  JavaVMAttachArgs named = {JNI_VERSION_1_8, "attaching", NULL};
  if ((*vm)->AttachCurrentThread(vm, (void **)&jni, &named) == JNI_OK) {
    (*vm)->DetachCurrentThread(vm);
  }
  return NULL;
}

JNIEXPORT void JNICALL Java_dev_borescope_tests_hazards_OddThreads_attachAnother(JNIEnv *jni,
                                                                                 jclass type) {
  JavaVM *vm;
  pthread_t thread;
  (*jni)->GetJavaVM(jni, &vm);
  if (pthread_create(&thread, NULL, attach, vm) == 0) pthread_detach(thread);
}
