// Gives each connection a thread that joins the JVM for as long as the command stays, and binds the
// natives of the class Connection.
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "agent.h"
#include "classes.h"
#include "control/control.h"
#include "jvm_start.h"
#include "linux.h"
#include "natives.h"

#define ENTRY_CLASS "dev.borescope.internal.agent.control.Control"

#define MAX_CONNECTIONS 16
#define STACK_BYTES (1 << 20)
#define PIECE_BYTES 16384

// A command that is suspended must not hold the agent for ever.
#define PATIENCE_SECONDS 20

static const sigset_t *thread_mask;
static atomic_int connections;

// Returns NULL with an exception pending if it fails.
static jclass load_entry_class(JNIEnv *jni) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  jobject loader = classes_loader(jni);
  pthread_mutex_unlock(&lock);
  if (loader == NULL) return NULL;
  jmethodID load = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, loader), "loadClass",
                                       "(Ljava/lang/String;)Ljava/lang/Class;");
  jstring name = load == NULL ? NULL : (*jni)->NewStringUTF(jni, ENTRY_CLASS);
  jclass entry_class = name == NULL ? NULL : (*jni)->CallObjectMethod(jni, loader, load, name);
  return (*jni)->ExceptionCheck(jni) ? NULL : entry_class;
}

static void *serve(void *argument) {
  int connection = (intptr_t)argument;
  // Java threads that this one starts inherit its mask, and the sampler's signal must reach them.
  pthread_sigmask(SIG_SETMASK, thread_mask, NULL);
  pthread_setname_np(pthread_self(), "borescope call");
  jvm_start_await();
  JNIEnv *jni;
  JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_8, .name = "borescope call"};
  if ((*agent_vm)->AttachCurrentThreadAsDaemon(agent_vm, (void **)&jni, &arguments) == JNI_OK) {
    jclass entry = load_entry_class(jni);
    jmethodID method = entry ? (*jni)->GetStaticMethodID(jni, entry, "serve", "(I)V") : NULL;
    if (method != NULL) (*jni)->CallStaticVoidMethod(jni, entry, method, connection);
    // Otherwise it would reach the application's handler for uncaught exceptions.
    (*jni)->ExceptionClear(jni);
    (*agent_vm)->DetachCurrentThread(agent_vm);
  }
  close(connection);
  connections--;
  return NULL;
}

void control_serve(int connection, const sigset_t *mask) {
  thread_mask = mask;
  struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
  setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  if (++connections > MAX_CONNECTIONS ||
      pthread_create(&thread, &attributes, serve, (void *)(intptr_t)connection) != 0) {
    close(connection);
    connections--;
  }
  pthread_attr_destroy(&attributes);
}

static jint receive(STATIC_NATIVE, jint connection, jbyteArray array, jint offset, jint length) {
  jbyte piece[PIECE_BYTES];
  ssize_t count;
  do {
    count = recv(connection, piece, length < PIECE_BYTES ? length : PIECE_BYTES, 0);
  } while (count < 0 && errno == EINTR);
  if (count < 0) throw_errno(jni);
  if (count > 0) (*jni)->SetByteArrayRegion(jni, array, offset, count, piece);
  return count;
}

static jboolean send_all(STATIC_NATIVE, jint connection, jbyteArray array, jint from, jint to) {
  jbyte piece[PIECE_BYTES];
  while (from < to) {
    jint length = to - from < PIECE_BYTES ? to - from : PIECE_BYTES;
    (*jni)->GetByteArrayRegion(jni, array, from, length, piece);
    if ((*jni)->ExceptionCheck(jni)) return JNI_FALSE;
    ssize_t count = send(connection, piece, length, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return JNI_FALSE;
    if (count > 0) from += count;
  }
  return JNI_TRUE;
}

static jboolean has_input(STATIC_NATIVE, jint connection, jint millis) {
  struct pollfd waiting = {.fd = connection, .events = POLLIN};
  return poll(&waiting, 1, millis) > 0;
}

static void end_input(STATIC_NATIVE, jint connection) {
  shutdown(connection, SHUT_RD);
}

static const JNINativeMethod connection_methods[] = {
    {"receive", "(I[BII)I", receive},
    {"send", "(I[BII)Z", send_all},
    {"hasInput", "(II)Z", has_input},
    {"endInput", "(I)V", end_input},
};
BIND_NATIVES("dev/borescope/internal/agent/control/Connection", connection_methods);
